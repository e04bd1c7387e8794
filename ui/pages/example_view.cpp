#include "ui/pages/example_view.h"

#include <limits>

#include "analysis/mention_index.h"
#include "report/why_tables.h"
#include "ui/charts/charts.h"
#include "ui/charts/tagged_text.h"

namespace tagscope::ui {
namespace {

constexpr int kReach = 40;  ///< Sentences shown on each side of the example.

/// Far enough to hold its strongest helper too.
Range shownAround(const Text& text, int sentence, const std::optional<Explanation>& explanation) {
  const Range document = text.sentencesOf(text.documentOf(sentence));
  Range shown{sentence - kReach, sentence + kReach};
  if (const auto strongest =
          explanation ? explanation->strongest(explanation->isRaised()) : std::vector<SentenceEffect>();
      !strongest.empty())
    shown = {std::min(shown.begin, strongest.front().sentence), std::max(shown.end, strongest.front().sentence + 1)};
  return {std::max(document.begin, shown.begin), std::min(document.end, shown.end)};
}

}  // namespace

ExampleView::ExampleView(Session& session)
    : session_(session), explaining_(session), editor_(new GoldEditor(session, document_)) {
  why_->setObjectName("Why");
  document_->setObjectName("Document");

  document_->chooseBySpaceOnly();
  helper_->setObjectName("Helper");
  helper_->growWithFigure();
  correct_->setCheckable(true);
  editor_->hide();
  legend_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QBoxLayout* top = rowOf({why_, action_, correct_});
  top->setStretch(0, 1);
  QBoxLayout* layout = columnOf({top, helper_, document_, editor_, legend_});
  layout->setSpacing(4);
  layout->setStretchFactor(document_, 1);
  setLayout(layout);
  connect(document_, &FigureView::chosen, this, [this](const QStringList& key) {
    if (key.front() == kSentenceKey) switchSentence(key.back().toInt());
  });
}

void ExampleView::showNothing(const QString& why) {
  explaining_.cancel();
  shown_ = {};
  document_->setFigure(explanation({}, why));
  for (QLabel* label : {why_, legend_}) label->clear();
  for (QWidget* part : std::initializer_list<QWidget*>{action_, correct_, helper_, editor_}) part->hide();
}

void ExampleView::showExample(Shown shown) {
  shown_ = std::move(shown);
  explanation_.reset();
  reading_.reset();
  off_.clear();
  inTrain_.clear();
  const auto runs = session_.contents().finishedRuns(shown_.row->corpus().name, shown_.comparison->candidateName);
  run_ = shown_.example.candidateSeed < std::ssize(runs) ? *runs[shown_.example.candidateSeed] : RunRecord();
  editor_->setSplit({pairing().profile, &pairing().profile->corpus()}, SplitName::Test);
  correct_->show();
  switchEditing();
  document_->centreOn({kFocusKey});
  explain();
}

void ExampleView::switchEditing() {
  editor_->setVisible(correct_->isChecked());
  editor_->select(correct_->isChecked() ? shown_.example.span.tokens() : Range());
  draw();
}

/// The strongest sentence stays in view, wherever in the document it is.
void ExampleView::showHelper() {
  const auto strongest =
      explanation_ ? explanation_->strongest(explanation_->isRaised()) : std::vector<SentenceEffect>();
  const int sentence = strongest.empty() ? -1 : strongest.front().sentence;
  const bool isOutOfView = sentence >= 0 && std::abs(sentence - explanation_->sentence) > 1;
  helper_->setVisible(isOutOfView);
  if (!isOutOfView) return;
  TaggedText content = contentOf({sentence, sentence + 1});
  content.lanes.resize(1);
  content.notesOmissions = content.switchable = false;
  content.read.clear();
  helper_->setFigure(taggedText(std::move(content)));
}

void ExampleView::explain() {
  const bool hasCommand = !run_.system.empty() && !session_.contents().system(run_.system).command().empty();
  const bool waits = !session_.unconfirmedCommand(run_.system).empty();
  canRun_ = run_.hasModel || (hasCommand && !waits);
  action_->setText(tr("Run its command…"));
  action_->setVisible(waits);
  why_->setText(canRun_ ? tr("Finding out which sentences matter…") : "");
  const auto work = [explainer = canRun_ ? session_.explainer(run_.system) : nullptr, run = run_,
                     span = shown_.example.span, held = shown_.row->pairing,
                     study = session_.study()](const Progress& progress) {
    const Profile& profile = *held->profile;
    return std::pair(
        explainer ? std::optional(explainer->explain(run, span.tokens(), held->labels[span.label], progress))
                  : storedExplanation(*study, run, span.tokens(), held->labels[span.label]),
        profile.hasTraining()
            ? describeInTrain(MentionIndex(profile.trainSplitAt(span.begin)).labelsOf(profile.text(), span.tokens()))
            : "");
  };
  explaining_.start(
      {}, work,
      [this, waits](auto result) {
        std::tie(explanation_, inTrain_) = std::move(result);
        if (!explanation_)
          why_->setText(qformat("{} {}",
                                waits ? "To say why, the candidate's command has to run again."
                                      : "Only a tagger that can be run again can say why.",
                                inTrain_));
        draw();
        QTimer::singleShot(0, this, [this] { document_->centreOn({kFocusKey}); });  // Once the helper has its room.
      },
      [this](const QString& message) { why_->setText(message); });
}

void ExampleView::act() {
  if (off_.empty()) {
    const std::string command = session_.unconfirmedCommand(run_.system);
    return askToRun(this, command, [this, command] {
      session_.confirmCommand(command);
      explain();
    });
  }
  explaining_.cancel();
  off_.clear();
  reading_.reset();
  draw();
}

void ExampleView::switchSentence(int sentence) {
  if (!explanation_ || !canRun_) return;
  if (std::erase(off_, sentence) == 0) off_.push_back(sentence);
  const auto work = [explainer = session_.explainer(run_.system), run = run_, span = *explanation_,
                     off = off_](const Progress& progress) { return explainer->readWithout(run, span, off, progress); };
  explaining_.start({}, work, [this](Reading reading) {
    reading_ = off_.empty() ? std::nullopt : std::optional(std::move(reading));
    draw();
  });
}

TaggedText ExampleView::contentOf(Range sentences) const {
  const Profile& profile = *pairing().profile;
  const Text& text = profile.text();
  const Example& example = shown_.example;
  TaggedText content{{pairing().profile, &text}, profile.task(), sentences, pairing().labels};
  const auto addLane = [&](const std::string& name, const Spans& spans) {
    const std::span<const Span> near = spansWithin(spans, text.tokensOf(sentences));
    content.lanes.push_back({qs(name), {near.begin(), near.end()}});
  };
  addLane("gold", profile.gold());
  addLane(shown_.comparison->baseline, pairing().baseline[example.baselineSeed]);
  addLane(shown_.comparison->candidate, pairing().candidate[example.candidateSeed]);
  content.focus = example.unit.tokens();
  content.mentions = profile.otherMentions(example.span.tokens(), sentences.size());
  content.read = shown_.read;
  content.selectable = correct_->isChecked();
  if (!explanation_) return content;

  content.switchable = canRun_ && !content.selectable;
  content.off = off_;
  for (const SentenceEffect& other : explanation_->others)
    content.effects[other.sentence] = explanation_->effectOf(other);
  for (const SentenceEffect& other : explanation_->strongest(explanation_->isRaised()))
    std::ranges::copy(sharedWords(profile, explanation_->tokens, other.sentence),
                      std::back_inserter(content.underlined));
  if (reading_) {
    Spans& spans = content.lanes.back().spans;
    std::erase_if(spans, [&](const Span& span) { return profile.sentenceOf(span.begin) == explanation_->sentence; });
    std::ranges::copy(reading_->tagging.spansIn(content.labels), std::back_inserter(spans));
    std::ranges::sort(spans);
  }
  return content;
}

void ExampleView::draw() {
  const Profile& profile = *pairing().profile;
  const int sentence = profile.sentenceOf(shown_.example.unit.begin);
  const Range shown = shownAround(profile.text(), sentence, explanation_);
  document_->setFigure(taggedText(contentOf(shown)));
  showHelper();

  const auto mentions =
      std::ssize(profile.otherMentions(shown_.example.span.tokens(), std::numeric_limits<int>::max()));
  const auto hidden = std::ranges::count_if(shown_.read, [&](int other) { return !shown.contains(other); });
  std::vector<std::string> notes{
      fmt::format("Document {}", profile.text().documentOf(sentence) + 1),
      mentions == 0 ? tr("no other mention").toStdString() : "dashed: " + counted(mentions, "other mention")};
  if (!shown_.read.empty())
    notes.push_back("blue bar: what the candidate read" +
                    (hidden == 0 ? "" : fmt::format(", with {} not shown", counted(hidden, "sentence"))));
  if (canRun_ && explanation_ && !explanation_->others.empty()) notes.emplace_back("click a sentence to switch it off");
  legend_->setText(qs(join(notes, " · ")) + tr(" · N and P step through"));
  if (!explanation_) return;
  why_->setText(reading_ ? qformat("Without {}, its probability is {:.2f} and not {:.2f}, and the candidate {} it.",
                                   counted(std::ssize(off_), "sentence"), reading_->probability,
                                   explanation_->withContext, reading_->found ? "finds" : "does not find")
                         : qs(describe(profile, *explanation_) + " " + inTrain_));
  action_->setText(tr("Switch all on"));
  action_->setVisible(reading_.has_value());
}

Figure ExampleView::exported() const {
  if (!shown_.row) return {};
  if (explanation_)
    return exhibitOf<"explanation">({pairing().profile, shown_.comparison->candidate, *explanation_}).figure;
  const int sentence = pairing().profile->sentenceOf(shown_.example.unit.begin);
  Figure figure = taggedText(contentOf({sentence, sentence + 1}));
  figure.title = qformat("{} against {} on {}", shown_.comparison->candidate, shown_.comparison->baseline,
                         shown_.row->corpus().name);
  figure.caption = tr("Yellow marks the example, and a red outline a wrong span.");
  figure.exportWidth = 640;
  return figure;
}

}  // namespace tagscope::ui
