#pragma once

#include "base/json.h"
#include "corpus/io/annotated.h"

namespace tagscope {

/// Reads JSON records that each hold a text and offsets into it, as doccano, Prodigy, spaCy and Label Studio write
/// them.
class JsonDocuments {
 public:
  JsonDocuments(const LineReader& reader, const ReadRequest& request) : reader_(reader), request_(request) {}

  /// Whether the record is of that kind, and not a list of tokens with their tags.
  static bool takes(const nlohmann::json& record, const ReadOptions& options);

  void add(const nlohmann::json& record);
  /// `container` is what held the records, such as "JSON Lines".
  TaggedRows finish(const std::string& container);

 private:
  using Value = nlohmann::json;

  void addRecord(const Value& record);
  void addLabelStudioTask(const Value& task);
  /// Null if the task is to be left out.
  const Value* chosenAnnotation(const Value& task);
  /// Where each annotator's work is a record of its own.
  void addMention(const nlohmann::json& span);
  bool isChosenRecord(const Value& record);
  [[noreturn]] void refuseSeveral(const std::vector<std::string>& annotators) const;
  void takeText(const Value& holder);
  const Value* chosenSpans(const Value& record);
  void takeTokens(const Value& record);
  Mark markOf(const Value& span, bool needsLabel) const;
  void leaveOut(std::string_view why);

  const LineReader& reader_;
  const ReadRequest& request_;
  AnnotatedDocuments documents_;
  AnnotatedDocument open_;
  TaggedRows rows_;
  int records_ = 0;
  std::string tool_ = "offsets";
  std::string spanField_;
  std::map<std::string, std::string> annotatorOf_;  ///< By the text's id.
};

/// A string, a number or a truth value as text. Nothing for any other value.
std::optional<std::string> scalarText(const nlohmann::json& value);

}  // namespace tagscope
