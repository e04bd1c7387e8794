#pragma once

#include <string>

#include "corpus/io/format.h"
#include "corpus/io/proposal/field_sample.h"
#include "corpus/io/records/span_shapes.h"

namespace tagscope {

/// Tells records that have a text and spans from those that have tags. It marks the fields of spans in the sample.
class RecordKinds {
 public:
  RecordKinds(FieldSample& sample, const ReadRequest& request);

  /// The fields that the spans would count in. Either may be empty.
  const std::string& text() const { return text_; }
  const std::string& tokens() const { return tokens_; }
  bool areOfSpans() const;

 private:
  void findText();
  /// How many spans of any field have their quote, or else whole words, at their offsets in this one.
  int spansThatFit(const std::string& name);
  /// Whether most of its items are spans with labels. Strings without offsets count only if the text has them.
  bool holdsSpans(const std::string& name);
  /// Whether it has what a language model said: a list among other words, or the text with inline tags.
  bool holdsAnswers(const std::string& name);

  const FieldSample& sample_;
  const ReadRequest& request_;
  SpanFinder finder_;
  std::string text_;
  std::string tokens_;
};

/// Whether a record's field shows by its values alone that it holds tags.
bool holdsTags(const FieldProfile& field, const ReadRequest& request);
/// Of a field's items.
Tally numbersIn(const FieldProfile& field);

}  // namespace tagscope
