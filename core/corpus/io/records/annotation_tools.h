#pragma once

#include "corpus/io/format.h"
#include "corpus/io/records/field_names.h"
#include "corpus/offsets.h"

namespace tagscope {

inline bool isLabelStudioTask(const JsonValue& record) { return memberOf(record, "data").is_object(); }

/// What doccano, Prodigy and Label Studio say about a record: who annotated it, and whether anybody did.
class AnnotationTools {
 public:
  AnnotationTools(ReadRequest& request, TaggedRows& rows) : request_(request), rows_(rows) {}

  /// A task of Label Studio's full export, as its short one has it, with one annotation. Null if it is left out.
  JsonValue flattened(const JsonValue& task, const Place& place);
  /// Takes the file's first records, and proposes the layout's tool.
  void recognise(const std::vector<JsonValue>& sample);
  /// Counts those that it leaves out. Throws an InputError if the user has to choose among annotators.
  bool keeps(const JsonValue& record, const Place& place);

  std::string name() const;
  /// doccano takes its offsets from the browser as they are. The others count as Python does.
  OffsetUnit unit() const {
    return {*request_.layout.tool == Tool::Doccano ? OffsetUnit::Kind::Utf16 : OffsetUnit::Kind::CodePoint};
  }

 private:
  /// Null if there is none.
  const JsonValue* chosenAmong(const JsonValue& annotations, const Place& place) const;
  bool leaveOut(const Place& place, std::string_view why);

  ReadRequest& request_;
  TaggedRows& rows_;
  bool hasAnnotators_ = false;
  std::map<std::string, std::string> annotatorOf_;  ///< By the text's id.
};

}  // namespace tagscope
