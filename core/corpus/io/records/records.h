#pragma once

// JSON, tables, Parquet and BioC are all read as records: objects with named fields.

#include <memory>

#include "corpus/io/format.h"
#include "corpus/io/records/annotation_tools.h"

namespace tagscope {

/// Reads records whose fields are known.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  /// `number` counts the file's records from 1. A null record is a gap, such as an empty row.
  virtual void add(const JsonValue& record, const Place& place, int number) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<RecordSink> makeTaggedRecords(const ReadRequest& request, TaggedRows& rows);
std::unique_ptr<RecordSink> makeSpanRecords(ReadRequest& request, OffsetUnit documented, TaggedRows& rows);

struct HeldRecord {
  JsonValue record;
  int line = 0;
  int number = 0;
};

/// Holds the first records back until they show which field is what.
class RecordReader {
 public:
  RecordReader(std::string file, ReadRequest& request);

  /// Takes an object, or null for a gap. An empty object is a gap too, but among texts to tag it is a row.
  void add(const JsonValue& record, int line);
  /// `container` is what held the records, such as "JSON Lines".
  TaggedRows finish(const std::string& container);

 private:
  bool lacksTexts() const;
  void settle(bool mayGrow);
  void pass(const JsonValue& record, int line, int number);

  ReadRequest& request_;
  Place place_;
  TaggedRows rows_;
  AnnotationTools tools_;
  std::vector<HeldRecord> held_;
  std::size_t heldSize_ = 0;
  std::size_t enough_;
  int records_ = 0;
  std::unique_ptr<RecordSink> sink_;
};

}  // namespace tagscope
