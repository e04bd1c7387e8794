#include "ui/widgets/document_browser.h"

#include <QMenu>
#include <QShortcut>

#include "context/window_rules.h"
#include "corpus/io/writers.h"
#include "corpus/search.h"
#include "ui/charts/tagged_text.h"
#include "ui/widgets/export_button.h"

namespace tagscope::ui {
namespace {

/// A split's documents, with long ones in parts that are quick to lay out.
std::vector<Range> passagesOf(const Text& text) {
  constexpr int kMostSentences = 60;
  std::vector<Range> passages;
  for (const Window& block : windowsOf(text, {.k = kMostSentences}))
    passages.push_back({block.sentences.front(), block.sentences.back() + 1});
  return passages;
}

}  // namespace

DocumentBrowser::DocumentBrowser(Session& session) : session_(session), searching_(session) {
  position_->setAccessibleName(tr("Document number"));
  position_->setFixedWidth(140);
  phrase_->setClearButtonEnabled(true);
  phrase_->setMaximumWidth(200);
  place_->setObjectName("Place");
  text_->setObjectName("Document");
  QPushButton* save = makeButton(tr("Save split"), {});
  save->setMenu(new QMenu(save));
  save->setProperty("hasMenu", true);
  setLayout(columnOf({rowOf({split_, position_, phrase_, makeButton(tr("Previous"), [this] { step(-1); }),
                             makeButton(tr("Next"), [this] { step(1); }), Stretch(), save}),
                      place_, text_}));

  connect(save->menu(), &QMenu::aboutToShow, this, [this, save] { fillSaveMenu(save->menu()); });
  connect(position_, &QSlider::valueChanged, this, &DocumentBrowser::showPassage);
  connect(phrase_, &QLineEdit::textChanged, this, &DocumentBrowser::search);
  connect(phrase_, &QLineEdit::returnPressed, this, [this] { step(1); });
  new QShortcut(QKeySequence::Find, this, [this] { phrase_->setFocus(); });
}

void DocumentBrowser::showCorpus(const std::shared_ptr<const Corpus>& corpus) {
  if (std::exchange(corpus_, corpus) == corpus) return;
  QStringList splits;
  for (const SplitName name : kSplitNames) {
    if (!corpus->split(name).empty()) splits << qs(nameOf(name));
  }
  setItems(split_, splits);
  showSplit();
}

void DocumentBrowser::fillSaveMenu(QMenu* menu) {
  menu->clear();
  if (!corpus_) return;
  const std::shared_ptr<const Split> shown(corpus_, &split());
  const QString stem = qformat("{}-{}", corpus_->name, chosenIn(split_));
  addSaveAction(menu, session_, tr("As CoNLL…"), stem + ".conll",
                [shown, task = corpus_->task] { return toConllDocuments(*shown, task); });
  addSaveAction(menu, session_, tr("As JSON Lines with offsets…"), stem + ".jsonl",
                [shown, task = corpus_->task] { return toOffsetLines(shown->text, {shown->gold}, task); });
}

void DocumentBrowser::showSplit() {
  passages_ = passagesOf(split().text);
  matches_.clear();
  const QSignalBlocker blocker(position_);
  position_->setRange(0, static_cast<int>(passages_.size()) - 1);
  position_->setValue(0);
  showPassage();
  search();
}

void DocumentBrowser::search() {
  if (!corpus_) return;
  const auto work = [text = std::shared_ptr<const Text>(corpus_, &split().text),
                     phrase = typedIn(phrase_)](const Progress&) { return findPhrase(*text, phrase); };
  searching_.start({}, work, [this](std::vector<Range> matches) {
    matches_ = std::move(matches);
    match_ = 0;
    step(0);
  });
}

void DocumentBrowser::step(int direction) {
  if (!corpus_) return;
  int passage = position_->value() + direction;
  if (const auto count = static_cast<int>(matches_.size()); count > 0) {
    match_ = (match_ + direction + count) % count;
    const int sentence = split().text.sentenceOf(matches_[match_].begin);
    passage = static_cast<int>(std::ranges::upper_bound(passages_, sentence, {}, &Range::end) - passages_.begin());
  }
  const QSignalBlocker blocker(position_);
  position_->setValue(passage);
  showPassage();
}

void DocumentBrowser::showPassage() {
  if (!corpus_) return;
  const Text& text = split().text;
  const Range sentences = passages_[position_->value()];
  const QString found = typedIn(phrase_).empty() ? QString()
                        : matches_.empty()
                            ? tr(" · no match in this split")
                            : qformat(" · match {} of {}", withCommas(match_ + 1), withCommas(std::ssize(matches_)));
  place_->setText(qformat("Document {} of {}, sentences {}–{}", withCommas(text.documentOf(sentences.begin) + 1),
                          withCommas(text.documentCount()), withCommas(sentences.begin + 1),
                          withCommas(sentences.end)) +
                  found);
  text_->setFigure(taggedSplit(corpus_, split(), sentences, matches_.empty() ? Range() : matches_[match_]));
  text_->scrollToTop();
  text_->centreOn({kFocusKey});
}

}  // namespace tagscope::ui
