#pragma once

// JSON, tables, Parquet and BioC are all read as records: objects with named fields.

#include <memory>

#include "corpus/io/records/annotation_tools.h"
#include "corpus/io/records/record_fields.h"

namespace tagscope {

/// The field that gets a record's own start, end and label. Rows with the same text then make one document.
inline constexpr const char* kOwnSpan = "start, end and label";

/// Reads records whose fields are known.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  /// `number` counts the file's records from 1. A null record is a gap, such as an empty row.
  virtual void add(const JsonValue& record, const Place& place, int number) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<RecordSink> makeTaggedRecords(const RecordFields& fields, const ReadRequest& request, TaggedRows& rows);
std::unique_ptr<RecordSink> makeSpanRecords(const RecordFields& fields, OffsetUnit documented,
                                            const ReadRequest& request, TaggedRows& rows);

/// Holds the first records back until they show which field is what.
class RecordReader {
 public:
  RecordReader(std::string file, const ReadRequest& request);

  /// Takes an object, or null for a gap.
  void add(const JsonValue& record, int line);
  /// `container` is what held the records, such as "JSON Lines".
  TaggedRows finish(const std::string& container);

 private:
  struct Held {
    JsonValue record;
    int line = 0;
    int number = 0;
  };

  void settle(bool mayGrow);
  void findEncodedFields();
  /// Finds the fields that hold what other files have as fields of their own.
  void findPackedFields();
  JsonValue unpacked(JsonValue record) const;
  void pass(const JsonValue& record, int line, int number);

  const ReadRequest& request_;
  Place place_;
  TaggedRows rows_;
  AnnotationTools tools_;
  std::vector<Held> held_;
  std::size_t heldSize_ = 0;
  std::size_t enough_;
  int records_ = 0;
  FieldNames encoded_;                        ///< Lists that were written as strings.
  FieldNames spanFields_;                     ///< Where a record is itself a span.
  std::string tokenItems_;                    ///< A list with an object or a tuple for each token.
  std::map<std::string, FieldNames> groups_;  ///< Objects with lists of spans, and the keys of those.
  std::unique_ptr<RecordSink> sink_;
};

}  // namespace tagscope
