#include "corpus/io/records/records.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/strings.h"
#include "corpus/io/answers/textless_records.h"
#include "corpus/io/proposal/roles.h"
#include "corpus/io/records/packed_fields.h"

namespace tagscope {

namespace {

/// The sample is as large as this many records of a sentence each, and grows while it has no spans.
constexpr std::size_t kRecordSize = 200, kFirstSample = 2'000 * kRecordSize, kLargestSample = 256 * kFirstSample;

std::string describeFields(const ReadRequest& request) {
  const Layout& layout = request.layout;
  const FieldNames annotations = request.annotations();
  const char* const what = *layout.row == RowKind::Standoff ? "spans" : "tags";
  std::string all;
  if (!layout.text->empty() && *layout.text != "text") all += ", text in " + inQuotes(*layout.text);
  if (!layout.tokens->empty() && layout.text->empty()) all += ", tokens in " + inQuotes(*layout.tokens);
  if (annotations.size() == 2) all += fmt::format(", gold {} in {}", what, inQuotes(annotations[0]));
  if (!annotations.empty())
    all += fmt::format(", {} in {}", annotations.size() == 2 ? "predicted" : what, inQuotes(annotations.back()));
  if (!layout.document->empty()) all += ", documents by " + inQuotes(*layout.document);
  if (!layout.sentence->empty() && *layout.row == RowKind::Token) all += ", sentences by " + inQuotes(*layout.sentence);
  return all;
}

}  // namespace

RecordReader::RecordReader(std::string file, ReadRequest& request)
    : request_(request), place_{std::move(file)}, tools_(request, rows_), enough_(kFirstSample) {}

void RecordReader::add(const JsonValue& record, int line) {
  place_.line = line;
  records_ += record.empty() ? 0 : 1;
  if (isLabelStudioTask(record)) return add((--records_, tools_.flattened(record, place_)), line);
  if (sink_) return pass(record, line, records_);
  held_.push_back({record, line, records_});
  heldSize_ += std::max(record.dump(-1, ' ', false, JsonValue::error_handler_t::ignore).size(), kRecordSize);
  if (heldSize_ < enough_) return;
  // Answers without texts are paired with the corpus once all are there.
  if (lacksTexts()) enough_ = std::numeric_limits<std::size_t>::max();
  if (heldSize_ >= enough_) settle(enough_ < kLargestSample);
}

bool RecordReader::lacksTexts() const { return request_.takesAnswers() && areTextless(held_, *request_.corpus); }

void RecordReader::settle(bool mayGrow) {
  enough_ *= 4;
  std::vector<JsonValue> sample;
  Place first{place_.file};
  for (const HeldRecord& held : held_) {
    if (sample.empty()) first.line = held.line;
    if (!held.record.empty()) sample.push_back(held.record);
  }
  const Layout before = request_.layout;
  proposePackedFields(sample, request_);
  for (JsonValue& record : sample) record = unpacked(std::move(record), request_);
  std::erase(sample, nullptr);
  FieldSample fields(sample);
  const ProposedRoles roles = sample.empty() ? ProposedRoles{.needsMore = true}
                                             : atPlace(first, [&] { return proposeRoles(fields, request_, mayGrow); });
  if (roles.needsMore) {
    request_.layout = before;
    return;
  }
  const bool ofSpans = *request_.layout.row == RowKind::Standoff;
  tools_.recognise(sample);
  rows_.description = (ofSpans ? " (" + tools_.name() + ")" : "") + describeFields(request_);
  rows_.likelyFields = roles.likely;
  sink_ = ofSpans ? makeSpanRecords(request_, tools_.unit(), rows_) : makeTaggedRecords(request_, rows_);
  for (const HeldRecord& held : std::exchange(held_, {})) pass(held.record, held.line, held.number);
}

void RecordReader::pass(const JsonValue& record, int line, int number) {
  place_.line = line;
  if (record.empty()) {
    const bool isRow = !record.is_null() && request_.takeText && *request_.layout.row == RowKind::Standoff;
    return isRow ? request_.takeText({}) : sink_->add(nullptr, place_, number);
  }
  if (!tools_.keeps(record, place_)) return;
  if (!hasPackedFields(request_.layout)) return sink_->add(record, place_, number);
  sink_->add(unpacked(record, request_), place_, number);
}

TaggedRows RecordReader::finish(const std::string& container) {
  if (!sink_ && lacksTexts()) held_ = withTexts(std::move(held_), *request_.corpus, place_.file, rows_);
  if (!sink_) settle(/*mayGrow=*/false);
  if (sink_) sink_->finish();
  if (rows_.text.tokenCount() == 0 && !request_.takeText && !rows_.allWarnings().empty())
    throw InputError({place_.file}, "has no record to take: " + join(rows_.allWarnings(), "; "));
  rows_.description = container + rows_.description + (rows_.lacksText ? ", with the corpus's texts" : "");
  return std::move(rows_);
}

}  // namespace tagscope
