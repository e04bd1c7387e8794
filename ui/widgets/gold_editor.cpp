#include "ui/widgets/gold_editor.h"

#include <QKeyEvent>
#include <QMouseEvent>
#include <algorithm>

#include "corpus/search.h"
#include "study/runs/correcting.h"
#include "ui/charts/tagged_text.h"
#include "ui/dialogs/dialogs.h"

namespace tagscope::ui {
namespace {

QStringList keyOfToken(int token) { return {kTokenKey, QString::number(token)}; }

}  // namespace

GoldEditor::GoldEditor(Session& session, FigureView* view)
    : session_(session), view_(view), choices_(widgetOf(rowOf({quick_, more_}))) {
  hint_->setObjectName("Selected");
  hint_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  quick_->setSpacing(4);
  more_->setFocusPolicy(Qt::NoFocus);
  undo_->setFocusPolicy(Qt::NoFocus);
  QBoxLayout* row = rowOf({hint_, choices_, undo_});
  row->setStretch(0, 1);
  setLayout(row);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);  // Its buttons give way.
  setMinimumHeight(more_->sizeHint().height() + 2);
  view->installEventFilter(this);
  view->viewport()->installEventFilter(this);
  showSelection();
}

void GoldEditor::setSplit(std::shared_ptr<const Corpus> corpus, SplitName split) {
  if (!corpus_ || corpus_->name != corpus->name || split_ != split ||
      selected_.end > corpus->split(split).text.tokenCount())
    selected_ = {};
  corpus_ = std::move(corpus);
  split_ = split;
  const CorpusRecord* record = session_.contents().findCorpus(corpus_->name);
  undo_->setVisible(record && record->edits > 0);
  labels_ = corpus_->task == Task::Cws ? std::vector<std::string>{"word"} : record ? record->labels : corpus_->labels();
  fillLabels();
  showSelection();
}

void GoldEditor::fillLabels() {
  constexpr std::size_t kDigits = 9;
  for (QPushButton* old : choices_->findChildren<QPushButton*>()) {
    if (old == more_) continue;
    quick_->removeWidget(old);
    old->hide();
    old->deleteLater();
  }
  QMenu* menu = more_->menu();
  menu->clear();
  const auto offer = [&](const QString& key, const QString& text, const std::string& name, bool hasButton) {
    const QString shown = QString(text).replace("&", "&&");
    menu->addAction(shown + "\t" + key, this, [this, name] { label(name); });
    if (!hasButton) return;
    QPushButton* button = makeButton(key + " " + shown, [this, name] { label(name); });
    button->setFocusPolicy(Qt::NoFocus);
    quick_->addWidget(button);
  };
  for (std::size_t i = 0; i < labels_.size(); ++i)
    offer(i < kDigits ? QString::number(i + 1) : "", qs(labels_[i]), labels_[i], i < kDigits);
  showButtonsThatFit();
  menu->addSeparator();
  if (corpus_->task == Task::Ner || corpus_->task == Task::Chunk) offer("0", tr("No span"), "O", false);
  if (corpus_->task != Task::Cws) {
    menu->addAction(tr("A new label…"), this, [this] {
      askForName(this, tr("A new label"), "", [this](const std::string& name) { label(name, true); }, tr("Add"));
    });
  }
  menu->addAction(tr("Everywhere in this split…"), this,
                  [this] { openRelabelDialog(this, session_, corpus_, split_, selected_, labels_); });
}

void GoldEditor::showButtonsThatFit() {
  constexpr int kForHint = 130, kGap = 6;
  int room =
      width() - kForHint - more_->sizeHint().width() - (undo_->isHidden() ? 0 : undo_->sizeHint().width() + kGap);
  for (int i = 0; i < quick_->count(); ++i) {
    QWidget* button = quick_->itemAt(i)->widget();
    room -= button->sizeHint().width() + kGap;
    button->setVisible(room >= 0);
  }
}

void GoldEditor::resizeEvent(QResizeEvent* /*event*/) { showButtonsThatFit(); }

void GoldEditor::select(Range tokens) {
  selected_ = tokens;
  anchor_ = tokens.begin;
  cursor_ = tokens.end - 1;
  showSelection();
}

void GoldEditor::extendTo(int token) {
  const Range sentence = split().text.tokensOf(split().text.sentenceOf(anchor_));
  cursor_ = std::clamp(token, sentence.begin, sentence.end - 1);
  selected_ = {std::min(anchor_, cursor_), std::max(anchor_, cursor_) + 1};
  showSelection();
}

void GoldEditor::showSelection() {
  QList<QStringList> keys;
  for (int token = selected_.begin; token < selected_.end; ++token) keys << keyOfToken(token);
  view_->setSelected(keys);
  choices_->setVisible(!keys.isEmpty());
  if (!corpus_) undo_->hide();
  hint_->setText(keys.isEmpty() ? tr("Select words to relabel")
                                : qformat("“{}”: {}", wordsAt(*corpus_, split().text, selected_),
                                          goldLabelAt(split(), selected_)));
}

void GoldEditor::press(const QMouseEvent& event) {
  const QStringList token = view_->keyAt(event.position(), kTokenKey), span = view_->keyAt(event.position(), kSpanKey);
  const bool extends =
      selected_.size() > 0 && (event.type() == QEvent::MouseMove || event.modifiers().testFlag(Qt::ShiftModifier));
  if (extends) {
    if (!token.isEmpty()) extendTo(token[1].toInt());
  } else if (!token.isEmpty()) {
    const int at = token[1].toInt();
    if (event.button() != Qt::RightButton || !selected_.contains(at)) select({at, at + 1});
  } else {
    select(span.isEmpty() ? Range() : Range{span[1].toInt(), span[2].toInt()});
  }
  if (event.button() == Qt::RightButton && selected_.size() > 0) more_->menu()->popup(event.globalPosition().toPoint());
}

bool GoldEditor::takeKey(const QKeyEvent& event) {
  const int key = event.key();
  if (event.matches(QKeySequence::Undo)) {
    undo();
  } else if (key == Qt::Key_Left || key == Qt::Key_Right) {
    const int step = key == Qt::Key_Left ? -1 : 1;
    const int next = selected_.size() > 0 ? cursor_ + step
                     : view_->keyAt({20, 14}, kSentenceKey).isEmpty()
                         ? -1
                         : split().text.tokensOf(view_->keyAt({20, 14}, kSentenceKey)[1].toInt()).begin;
    if (!view_->rectOf(keyOfToken(next)).isValid()) return true;
    selected_.size() > 0 && event.modifiers().testFlag(Qt::ShiftModifier) ? extendTo(next) : select({next, next + 1});
    if (!view_->viewport()->rect().contains(view_->rectOf(keyOfToken(next)))) view_->centreOn(keyOfToken(next));
  } else if (selected_.size() > 0 && key >= Qt::Key_1 && key <= Qt::Key_9 && key - Qt::Key_1 < std::ssize(labels_)) {
    label(labels_[key - Qt::Key_1]);
  } else if (selected_.size() > 0 && (key == Qt::Key_0 || key == Qt::Key_Delete || key == Qt::Key_Backspace)) {
    label("O");
  } else if (selected_.size() > 0 && key == Qt::Key_Return) {
    more_->menu()->popup(view_->viewport()->mapToGlobal(view_->rectOf(keyOfToken(cursor_)).bottomLeft()));
  } else {
    return false;
  }
  return true;
}

bool GoldEditor::eventFilter(QObject* watched, QEvent* event) {
  if (!corpus_ || isHidden()) return false;
  if (watched == view_) return event->type() == QEvent::KeyPress && takeKey(*static_cast<QKeyEvent*>(event));
  if (event->type() != QEvent::MouseButtonPress && event->type() != QEvent::MouseMove) return false;
  const auto& mouse = *static_cast<QMouseEvent*>(event);
  if (mouse.buttons() == Qt::NoButton && event->type() == QEvent::MouseMove) return false;
  view_->setFocus();
  press(mouse);
  return true;
}

void GoldEditor::label(const std::string& name, bool isNew) {
  session_.correct([corpus = corpus_->name, split = split_,
                    correction = Correction{selected_.begin, selected_.end, name},
                    isNew](Study& study) { correctGold(study, corpus, split, {correction}, isNew); });
}

void GoldEditor::undo() {
  session_.correct([corpus = corpus_->name](Study& study) { undoGold(study, corpus); });
}

}  // namespace tagscope::ui
