// tagscope-parquet name-added|keep-added IN... OUT writes each row of Parquet or Arrow files as a line of JSON. The
// first word says what becomes of the numbers in a column of predictions that has no names of its own.

#include <arrow/api.h>
#include <arrow/extension_type.h>
#include <arrow/io/file.h>
#include <arrow/ipc/reader.h>
#include <parquet/arrow/reader.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <regex>

#include "base/json.h"
#include "corpus/io/tagged_rows.h"

namespace tagscope {
namespace {

using Value = nlohmann::json;

template <class Result>
auto valueOrThrow(Result result) {
  if (!result.ok()) throw std::runtime_error(result.status().message());
  return std::move(result).ValueUnsafe();
}

Value valueAt(const arrow::Array& array, std::int64_t row);

/// A value of the type Json is stored as its text.
Value decoded(const Value& stored) {
  return stored.is_string() ? parseJson(stored.get_ref<const std::string&>()) : stored;
}

template <class List>
Value listAt(const arrow::Array& array, std::int64_t row) {
  const auto& lists = dynamic_cast<const List&>(array);
  Value list = Value::array();
  for (std::int64_t i = 0; i < lists.value_length(row); ++i)
    list.push_back(valueAt(*lists.values(), lists.value_offset(row) + i));
  return list;
}

/// Null for a type that holds neither text nor numbers, such as an image.
Value valueAt(const arrow::Array& array, std::int64_t row) {
  if (array.IsNull(row)) return nullptr;
  switch (array.type_id()) {
    case arrow::Type::STRING: return dynamic_cast<const arrow::StringArray&>(array).GetView(row);
    case arrow::Type::LARGE_STRING: return dynamic_cast<const arrow::LargeStringArray&>(array).GetView(row);
    case arrow::Type::STRING_VIEW: return dynamic_cast<const arrow::StringViewArray&>(array).GetView(row);
    case arrow::Type::INT64: return dynamic_cast<const arrow::Int64Array&>(array).Value(row);
    case arrow::Type::LIST: return listAt<arrow::ListArray>(array, row);
    case arrow::Type::LARGE_LIST: return listAt<arrow::LargeListArray>(array, row);
    case arrow::Type::FIXED_SIZE_LIST: return listAt<arrow::FixedSizeListArray>(array, row);
    case arrow::Type::DICTIONARY: {
      const auto& coded = dynamic_cast<const arrow::DictionaryArray&>(array);
      return valueAt(*coded.dictionary(), coded.GetValueIndex(row));
    }
    case arrow::Type::EXTENSION: {
      const auto& extension = dynamic_cast<const arrow::ExtensionArray&>(array);
      const Value stored = valueAt(*extension.storage(), row);
      return extension.extension_type()->extension_name() == "arrow.json" ? decoded(stored) : stored;
    }
    case arrow::Type::STRUCT: {
      const auto& fields = dynamic_cast<const arrow::StructArray&>(array);
      Value object = Value::object();
      for (int i = 0; i < fields.num_fields(); ++i)
        object[array.type()->field(i)->name()] = valueAt(*fields.field(i), row);
      return object;
    }
    default:
      if (!arrow::is_numeric(array.type_id()) && array.type_id() != arrow::Type::BOOL) return nullptr;
      const Value number = Value::parse(valueOrThrow(array.GetScalar(row))->ToString(), nullptr, false);
      return number.is_discarded() ? Value() : number;
  }
}

/// Puts the names of class labels in place of their numbers. `feature` is how `datasets` describes the value.
void nameLabels(Value& value, const Value& feature) {
  if (feature.is_array() && !feature.empty()) return nameLabels(value, feature[0]);
  if (!feature.is_object()) return;
  const bool isType = feature.contains("_type");
  if (isType && feature.contains("feature")) return nameLabels(value, feature["feature"]);
  if (value.is_array()) {
    for (Value& each : value) nameLabels(each, feature);
  } else if (value.is_object() && !isType) {
    for (const auto& [key, each] : value.items()) {
      if (feature.contains(key)) nameLabels(each, feature[key]);
    }
  } else if (value.is_number_integer() && isType && feature.contains("names") && value >= 0 &&
             value < feature["names"].size()) {
    value = feature["names"][value.get<std::size_t>()];
  }
}

void refuseIfHuge(const parquet::FileMetaData& file) {
  for (int column = 0; column < file.num_columns(); ++column) {
    std::int64_t values = 0;
    for (int group = 0; group < file.num_row_groups(); ++group) {
      values += file.RowGroup(group)->ColumnChunk(column)->num_values();
      if (values > TaggedRows::kMostTokens) throw std::runtime_error(TaggedRows::kTooManyTokens);
    }
  }
}

/// How often each predicted number stands beside each gold one.
using Meetings = std::map<std::pair<Value, Value>, int>;

int agreementIn(const Meetings& meetings) {
  int equal = 0;
  for (const auto& [numbers, count] : meetings) equal += numbers.first == numbers.second ? count : 0;
  return equal;
}

/// A model may number its labels in an order of its own. Then another order agrees far better outside the commonest.
bool isInAnotherOrder(const Meetings& meetings) {
  constexpr int kLeastEvidence = 5;
  std::map<Value, int> ofGold, bestOfPredicted;
  for (const auto& [numbers, count] : meetings) ofGold[numbers.second] += count;
  const Value commonest = std::ranges::max_element(ofGold, {}, [](const auto& each) { return each.second; })->first;
  int equal = 0, best = 0;
  for (const auto& [numbers, count] : meetings) {
    const auto& [predicted, gold] = numbers;
    if (gold == commonest || predicted == commonest) continue;
    equal += predicted == gold ? count : 0;
    best += std::max(count - bestOfPredicted[predicted], 0);
    bestOfPredicted[predicted] = std::max(bestOfPredicted[predicted], count);
  }
  return best >= kLeastEvidence && best > 2 * equal;
}

/// A column that was added later has no names, so predicted numbers get those of the gold that they agree with most.
void nameAddedColumns(Value& features, const arrow::Array& rows) {
  constexpr std::int64_t kEnoughRows = 200;
  const std::regex predicted("pred|hat|hyp|guess|output", std::regex::icase);
  std::map<std::string, std::map<std::string, Meetings>> byColumns;
  for (std::int64_t row = 0; row < std::min(rows.length(), kEnoughRows); ++row) {
    const Value record = valueAt(rows, row);
    Value named = record;
    nameLabels(named, features);
    for (const auto& [name, added] : record.items()) {
      if (named[name] != added || !std::regex_search(name, predicted)) continue;
      for (const auto& [goldName, gold] : record.items()) {
        if (named[goldName] == gold || gold.size() != added.size()) continue;
        for (auto own = added.begin(), other = gold.begin(); own != added.end(); ++own, ++other)
          ++byColumns[name][goldName][{*own, *other}];
      }
    }
  }
  for (const auto& [name, byGold] : byColumns) {
    const auto& [gold, meetings] =
        *std::ranges::max_element(byGold, {}, [](const auto& each) { return agreementIn(each.second); });
    if (!isInAnotherOrder(meetings)) features[name] = features[gold];
  }
}

struct Output {
  std::ofstream lines;
  bool namesAdded = false;
};

void writeRows(const std::shared_ptr<const arrow::KeyValueMetadata>& metadata,
               const std::function<std::shared_ptr<arrow::RecordBatch>()>& next, Output& out) {
  Value features;
  if (metadata && metadata->Contains("huggingface"))
    features = parseJson(valueOrThrow(metadata->Get("huggingface"))).value("/info/features"_json_pointer, Value());
  for (bool isFirst = true; const auto batch = next(); isFirst = false) {
    if (const arrow::Status status = batch->ValidateFull(); !status.ok()) throw std::runtime_error(status.message());
    const auto rows = valueOrThrow(batch->ToStructArray());
    if (isFirst && out.namesAdded && features.is_object()) nameAddedColumns(features, *rows);
    for (std::int64_t row = 0; row < rows->length(); ++row) {
      Value record = valueAt(*rows, row);
      nameLabels(record, features);
      out.lines << record << '\n';
    }
  }
}

void convert(const std::string& in, Output& out) {
  const auto file = valueOrThrow(arrow::io::ReadableFile::Open(in));
  const std::string start = valueOrThrow(file->ReadAt(0, 4))->ToString();
  if (const arrow::Status status = file->Seek(0); !status.ok()) throw std::runtime_error(status.message());
  if (start == "PAR1") {
    const auto reader = valueOrThrow(parquet::arrow::OpenFile(file, arrow::default_memory_pool()));
    refuseIfHuge(*reader->parquet_reader()->metadata());
    const auto batches = valueOrThrow(reader->GetRecordBatchReader());
    writeRows(
        reader->parquet_reader()->metadata()->key_value_metadata(), [&] { return valueOrThrow(batches->Next()); }, out);
  } else if (start == "ARRO") {
    const auto reader = valueOrThrow(arrow::ipc::RecordBatchFileReader::Open(file));
    int read = 0;
    writeRows(
        reader->schema()->metadata(),
        [&] { return read < reader->num_record_batches() ? valueOrThrow(reader->ReadRecordBatch(read++)) : nullptr; },
        out);
  } else {
    const auto reader = valueOrThrow(arrow::ipc::RecordBatchStreamReader::Open(file));
    writeRows(reader->schema()->metadata(), [&] { return valueOrThrow(reader->Next()); }, out);
  }
}

}  // namespace
}  // namespace tagscope

int main(int argc, char** argv) {
  try {
    if (argc < 4) throw std::runtime_error("usage: tagscope-parquet name-added|keep-added IN... OUT");
    tagscope::Output out{std::ofstream(argv[argc - 1], std::ios::binary), std::string_view(argv[1]) == "name-added"};
    for (int i = 2; i + 1 < argc; ++i) tagscope::convert(argv[i], out);
    if (!out.lines.flush()) throw std::runtime_error("its rows could not be written to a temporary file");

    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
