#pragma once

#include "corpus/io/tagged_rows.h"

namespace tagscope {

/// Reads the nested mentions of CoNLL-U's Entity=, such as "(3-person-new(4-place)" and later "3)".
class EntityBrackets {
 public:
  /// Takes the value of "# global.Entity =", which names the fields.
  void declare(std::string_view fields);
  /// For the newest token of the rows.
  void read(std::string_view value, const LineReader& reader, TaggedRows& rows);
  /// Throws an InputError if a mention is still open.
  void finish(const LineReader& reader) const;

 private:
  struct Open {
    std::string id;
    Span span;
    int line = 0;
  };

  void close(std::string_view id, const LineReader& reader, TaggedRows& rows);

  std::size_t labelField_ = 1;
  std::size_t idField_ = 0;
  std::vector<Open> open_;
  std::map<std::string, Spans> fragments_;  ///< Of mentions with gaps, by id, until their last has come.
};

}  // namespace tagscope
