#include "ui/widgets/document_view.h"

#include <QScopedValueRollback>
#include <algorithm>

namespace tagscope::ui {
namespace {

/// In sentences, to each side of the centre. It is more than any screen holds.
constexpr int kLaidOut = 90, kDrift = 25;

QStringList keyOfSentence(int sentence) { return {kSentenceKey, QString::number(sentence)}; }

}  // namespace

Tagging spansOfDocument(const Text& text, int document, const Vocabulary& labels, const Spans& spans) {
  const std::span<const Span> own = spansWithin(spans, text.tokensOf(text.sentencesOf(document)));
  return {labels, {own.begin(), own.end()}};
}

DocumentView::DocumentView(Session& session) : editor_(new GoldEditor(session, view_)) {
  view_->setObjectName("Document");
  position_->setAccessibleName(tr("Position in the document"));
  position_->hide();
  QBoxLayout* text = rowOf({view_, position_});
  text->setSpacing(0);
  QBoxLayout* layout = columnOf({text, editor_});
  layout->setStretch(0, 1);
  layout->setSpacing(4);
  setLayout(layout);
  connect(view_->verticalScrollBar(), &QScrollBar::valueChanged, this, &DocumentView::followScrolling);
  connect(position_, &QScrollBar::valueChanged, this, [this](int sentence) {
    if (isMoving_) return;
    const QScopedValueRollback moving(isMoving_, true);
    layOutAround(sentence);
    view_->verticalScrollBar()->setValue(view_->verticalScrollBar()->value() +
                                         view_->rectOf(keyOfSentence(sentence)).top());
  });
}

void DocumentView::showNothing(const QString& why) {
  shown_ = {};
  content_ = {};
  view_->setFigure(explanation({}, why));
  position_->hide();
  editor_->hide();
}

void DocumentView::showDocument(Shown shown) {
  const bool staysInPlace =
      shown_.corpus && shown_.corpus->name == shown.corpus->name &&
      std::tie(shown_.split, shown_.document, shown_.focus) == std::tie(shown.split, shown.document, shown.focus);
  shown_ = std::move(shown);
  const Split& split = shown_.corpus->split(shown_.split);
  const Range sentences = split.text.sentencesOf(shown_.document);
  content_ = {{shown_.corpus, &split.text}, shown_.corpus->task, sentences, Vocabulary(shown_.corpus->labels())};
  content_.lanes = {
      {"gold",
       spansOfDocument(split.text, shown_.document, split.gold.labels, split.gold.spans).spansIn(content_.labels)}};
  for (const auto& [name, tagging] : shown_.systems) content_.lanes.push_back({name, tagging.spansIn(content_.labels)});
  content_.focus = shown_.focus;
  content_.selectable = true;
  content_.notesOmissions = false;
  editor_->setSplit(shown_.corpus, shown_.split);
  editor_->show();

  const QScopedValueRollback moving(isMoving_, true);
  const bool isLong = sentences.size() > kLaidOut;
  view_->setVerticalScrollBarPolicy(isLong ? Qt::ScrollBarAlwaysOff : Qt::ScrollBarAsNeeded);
  position_->setVisible(isLong);
  position_->setRange(sentences.begin, sentences.end - 1);
  layOutAround(staysInPlace              ? centre_
               : shown_.focus.size() > 0 ? split.text.sentenceOf(shown_.focus.begin)
                                         : sentences.begin);
  if (staysInPlace) return;
  editor_->select(shown_.focus);
  view_->scrollToTop();
  view_->centreOn({kFocusKey});
  position_->setValue(topSentence());
}

int DocumentView::topSentence() const {
  const QStringList key = view_->keyAt({10, 6}, kSentenceKey);
  return key.isEmpty() ? centre_ : key[1].toInt();
}

void DocumentView::layOutAround(int sentence) {
  centre_ = sentence;
  TaggedText part = content_;
  part.sentences = {std::max(content_.sentences.begin, sentence - kLaidOut),
                    std::min(content_.sentences.end, sentence + kLaidOut)};
  view_->setFigure(taggedText(std::move(part)));
}

void DocumentView::followScrolling() {
  if (isMoving_ || content_.sentences.size() <= kLaidOut) return;
  const QScopedValueRollback moving(isMoving_, true);
  const int top = topSentence(), offset = view_->rectOf(keyOfSentence(top)).top();
  position_->setValue(top);
  if (std::abs(top - centre_) < kDrift) return;
  layOutAround(top);
  view_->verticalScrollBar()->setValue(view_->verticalScrollBar()->value() + view_->rectOf(keyOfSentence(top)).top() -
                                       offset);
}

Figure DocumentView::exported() const {
  if (!shown_.corpus) return {};
  const Range selected = editor_->selected();
  const int sentence = selected.size() > 0 ? content_.text->sentenceOf(selected.begin) : topSentence();
  TaggedText one = content_;
  one.sentences = {sentence, sentence + 1};
  Figure figure = taggedText(std::move(one));
  figure.title = qformat("Sentence {} of the {} split of {}", sentence + 1, nameOf(shown_.split), shown_.corpus->name);
  figure.exportWidth = 640;
  return figure;
}

}  // namespace tagscope::ui
