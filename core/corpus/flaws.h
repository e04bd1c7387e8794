#pragma once

// What can be wrong with an outside system's answers, beside their being wrong. None of it refuses a file by itself.

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tagscope {

enum class Flaw : std::uint8_t {
  NoList,
  Untagged,
  Invented,
  Incomplete,
  LeftOut,
  Foreign,
  Miscounted,
  Respelt,
  Reworded
};

struct FlawInfo {
  const char* name;  ///< In the study and in JSON.
  const char* noun;
  const char* what;  ///< Follows the noun, in the singular and in the plural.
};

/// In the order of the enum.
inline constexpr auto kFlaws = std::to_array<FlawInfo>({
    {"no_list", "answer", "held no list of mentions, and so found nothing"},
    {"untagged", "sentence", "had too many or too few tags, and so no mentions"},
    {"invented", "mention", "had no place in the text, and counted as wrong"},
    {"incomplete", "mention", "lacked a label or a place, and had to be left out"},
    {"left_out", "document", "had no answer, and so no mentions"},
    {"foreign", "answer", "named a document that the corpus lacks, and had to be left out"},
    {"miscounted", "mention", "had wrong offsets, and went to where the quote stands"},
    {"respelt", "mention", "matched only in another spelling, or inside a word"},
    {"reworded", "passage", "had another wording than the text"},
});
inline const FlawInfo& describe(Flaw flaw) { return kFlaws[static_cast<std::size_t>(flaw)]; }

/// How often each occurred.
class Flaws {
 public:
  using ByName = std::map<std::string, int>;

  static Flaws fromNames(const ByName& counts);
  /// Only those that occurred.
  ByName byName() const;
  /// Such as "2 mentions had no place in the text, and counted as wrong".
  std::vector<std::string> phrases() const;

  int& operator[](Flaw flaw) { return counts_[static_cast<std::size_t>(flaw)]; }
  int operator[](Flaw flaw) const { return counts_[static_cast<std::size_t>(flaw)]; }
  Flaws& operator+=(const Flaws& other);
  bool operator==(const Flaws&) const = default;

 private:
  std::array<int, kFlaws.size()> counts_{};
};

}  // namespace tagscope
