#include "ui/dialogs/reading_fields.h"

#include "base/files.h"
#include "ui/text.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {

ReadingFields::ReadingFields(Session& session, const std::function<void()>& onEdit)
    : session_(session),
      onEdit_(onEdit),
      proposing_(session),
      mainKeys_(new LayoutBar(true, given_, onEdit)),
      otherKeys_(new LayoutBar(false, given_, onEdit)),
      layer_(makeCombo(tr("Nested mentions"), qsList({kSpanLayerNames.begin(), kSpanLayerNames.end()}), onEdit)),
      labels_(makeLineEdit(tr("Labels"), "O,B-PER,I-PER")),
      annotator_(makeLineEdit(tr("Annotator"), tr("An id, or first"))) {
  labels_->setToolTip(tr("What tags that are numbers stand for, from 0"));
  setLayout(columnOf(
      {otherKeys_,
       rowOf({tr("Nested mentions"), layer_, 8, tr("Annotator"), annotator_, 8, tr("Numbered tags"), labels_}),
       rowOf({splitSentences_, skipFlawed_, Stretch(), makeButton(tr("Load layout…"), [this] { loadLayoutFile(); }),
              makeButton(tr("Save layout…"), [this] { saveLayoutFile(); })})}));
  for (QLineEdit* edit : {labels_, annotator_}) connect(edit, &QLineEdit::textChanged, this, onEdit);
  for (QCheckBox* box : {splitSentences_, skipFlawed_}) connect(box, &QCheckBox::toggled, this, onEdit);
}

ReadOptions ReadingFields::options(Task task) const {
  return {.task = task,
          .layout = given_,
          .labels = typedIn(labels_),
          .layer = parseSpanLayer(chosenIn(layer_)),
          .annotator = typedIn(annotator_),
          .splitSentences = splitSentences_->isChecked(),
          .skipFlawed = skipFlawed_->isChecked()};
}

void ReadingFields::showLayoutOf(const std::filesystem::path& file, const ReadRequest& request) {
  showLayout([file, request](const Progress& progress) { return proposeLayout(file, request, progress); });
}

void ReadingFields::showLayout(const std::function<ProposedLayout(const Progress&)>& propose) {
  proposing_.start(
      {}, propose,
      [this](const ProposedLayout& proposed) {
        shown_ = proposed.layout;
        fillFrom(shown_, given_);
        for (LayoutBar* bar : {mainKeys_, otherKeys_}) bar->showLayout(shown_, proposed.fault != nullptr);
      },
      [](const QString&) {});  // Reading the file for the preview fails too, and says why.
}

void ReadingFields::loadLayoutFile() {
  askForFiles(this, {tr("Load a layout"), QFileDialog::ExistingFile, tr("Layouts (*.toml)")},
              [this](const QStringList& files) {
                try {
                  given_ = loadLayout(pathOf(files.front()));
                  onEdit_();
                } catch (const InputError& error) {
                  Q_EMIT session_.failed(errorText(error));
                }
              });
}

void ReadingFields::saveLayoutFile() {
  askForFiles(this, {tr("Save the layout"), QFileDialog::AnyFile, tr("Layouts (*.toml)"), "layout.toml"},
              [this](const QStringList& files) {
                try {
                  if (session_.study()) session_.study()->checkIsNot(pathOf(files.front()));
                  writeFile(pathOf(files.front()), toToml(shown_));
                } catch (const InputError& error) {
                  Q_EMIT session_.failed(errorText(error));
                }
              });
}

}  // namespace tagscope::ui
