#pragma once

// What people call the fields of their records.

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "corpus/io/layout/layout.h"

namespace tagscope {

using JsonValue = nlohmann::json;

/// Groups of names between spaces, the likeliest group first. Case and the characters " _-#.:" do not count.
using NameTiers = std::vector<std::string_view>;

extern const NameTiers kTokenNames, kTextNames, kSentenceNames, kDocumentNames, kPredictedNames, kSpanNames;
NameTiers tagNames(Task task);

/// The first group that has the name, or else the number of groups.
std::size_t tierOf(std::string_view name, const NameTiers& tiers);
inline bool isAmong(std::string_view name, const NameTiers& tiers) { return tierOf(name, tiers) < tiers.size(); }
/// Those in the first group that has any.
FieldNames bestNamed(const FieldNames& names, const NameTiers& tiers);
/// The first of those, or an empty name.
std::string firstNamed(const FieldNames& names, const NameTiers& tiers);

inline constexpr int kMostTitleRows = 20;
/// Whether these could be a table's header, and not a row of data.
bool couldBeHeader(const FieldNames& names, const Layout& given);
/// Whether the field holds what a tool records about its own work, which says nothing about the text.
bool isBookkeeping(std::string_view name);

/// Null if the object lacks it.
const JsonValue& memberOf(const JsonValue& object, std::string_view name);
/// A string, a number or a truth value as text. Any other value is empty.
std::string scalarText(const JsonValue& value);
/// The first of these members that has such a text.
std::string firstText(const JsonValue& object, std::initializer_list<const char*> names);
/// The texts in a list or in its lists, or else the words of a string.
std::vector<std::string> itemsOf(const JsonValue& value);
/// The record's text, or else its tokens between spaces.
std::string textOfRecord(const JsonValue& record, const std::string& textField, const std::string& tokenField);
/// Of an object whose members are lists, or objects with the same keys: one object for each item or key.
JsonValue rowsOfColumns(const JsonValue& columns);
/// In the order in which "2" comes before "10".
FieldNames keysInOrder(const JsonValue& object);

}  // namespace tagscope
