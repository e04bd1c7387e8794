#include <QListWidget>

#include "analysis/mention_index.h"
#include "report/error_tables.h"
#include "study/runs/correcting.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/form_dialog.h"

namespace tagscope::ui {
namespace {

/// One label for many mentions of a string, after a look at each.
class RelabelDialog : public FormDialog {
 public:
  RelabelDialog(QWidget* parent, Session& session, const Corpus& corpus, SplitName name, Range tokens,
                const std::vector<std::string>& labels)
      : FormDialog(parent, qformat("Label “{}” everywhere", wordsAt(corpus, corpus.split(name).text, tokens)),
                   tr("Label them"),
                   tr("Clear those that are to stay as they are. It is one edit, and can be undone.")),
        session_(session),
        corpus_(corpus.name),
        split_(name) {
    const Split& split = corpus.split(name);
    label_->addItems(qsList(labels));
    if (corpus.task == Task::Ner || corpus.task == Task::Chunk) label_->addItem(tr("No span"), "O");
    label_->setCurrentText(qs(goldLabelAt(split, tokens)));
    places_ = MentionIndex(split).placesOf(split.text, tokens);
    const auto hits = mapped<Hit>(places_, [&](Range place) { return Hit{name, place, goldLabelAt(split, place)}; });
    for (const Table::Row& row : hitsTable(corpus, hits).rows) {
      auto* item = new QListWidgetItem(qformat("{}  ·  {}", row[2].text, row[3].text), list_);
      // A part of a longer span is seldom meant.
      item->setCheckState(row[2].text.starts_with("part of ") && corpus.task != Task::Cws ? Qt::Unchecked
                                                                                          : Qt::Checked);
    }
    list_->setAccessibleName(tr("Mentions"));
    form()->addRow(rowOf({tr("Label"), label_, Stretch()}));
    addBelow(list_, 1);
    resize(720, 480);
  }

 protected:
  void submit() override {
    std::vector<Correction> corrections;
    for (int i = 0; i < list_->count(); ++i) {
      if (list_->item(i)->checkState() == Qt::Checked)
        corrections.push_back({places_[i].begin, places_[i].end, chosenIn(label_)});
    }
    session_.correct([corpus = corpus_, split = split_, corrections](Study& study) {
      correctGold(study, corpus, split, corrections);
    });
    accept();
  }

 private:
  Session& session_;
  std::string corpus_;
  SplitName split_;
  std::vector<Range> places_;
  QComboBox* label_ = makeCombo(tr("Label"));
  QListWidget* list_ = new QListWidget;
};

}  // namespace

void openRelabelDialog(QWidget* parent, Session& session, const std::shared_ptr<const Corpus>& corpus, SplitName split,
                       Range tokens, const std::vector<std::string>& labels) {
  (new RelabelDialog(parent->window(), session, *corpus, split, tokens, labels))->open();
}

}  // namespace tagscope::ui
