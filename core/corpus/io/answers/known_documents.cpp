#include "corpus/io/answers/known_documents.h"

#include <numeric>

#include "base/strings.h"
#include "corpus/offsets.h"
#include "corpus/quotes.h"

namespace tagscope {
namespace {

/// Only letters make an extension, so that "note.1" is not "note".
std::string stemOfId(std::string_view id) {
  id = trimBlanks(id.substr(id.rfind('/') + 1));
  const std::size_t dot = id.find_last_not_of("abcdefghijklmnopqrstuvwxyz");
  return foldCase(dot != std::string_view::npos && dot > 0 && id[dot] == '.' ? id.substr(0, dot) : id);
}

}  // namespace

KnownDocuments::KnownDocuments(const Text& text, Task task) : text_(text), task_(task) {
  for (const auto& [index, document] : text.documents()) {
    if (document.id.empty() || index >= text.documentCount()) continue;
    byId_.emplace(document.id, index);
    byStem_.emplace(stemOfId(document.id), index);
  }
}

std::optional<int> KnownDocuments::find(std::string_view id) const {
  if (byId_.count(id) == 1) return byId_.find(id)->second;
  const std::string stem = stemOfId(id);
  return byStem_.count(stem) == 1 ? std::optional(byStem_.find(stem)->second) : std::nullopt;
}

std::string KnownDocuments::written(Range sentences) const {
  std::vector<int> all(sentences.size());
  std::iota(all.begin(), all.end(), sentences.begin);
  return passageOf(text_, all, task_, '\n').text;
}

std::multimap<std::string, Range> KnownDocuments::passages() const {
  std::multimap<std::string, Range> all;
  const auto add = [&](Range sentences) {
    all.emplace(LooseText(text_.joined(text_.tokensOf(sentences))).letters(), sentences);
  };
  for (int document = 0; document < text_.documentCount(); ++document) {
    const Range sentences = text_.sentencesOf(document);
    add(sentences);
    for (int i = sentences.begin; sentences.size() > 1 && i < sentences.end; ++i) add({i, i + 1});
  }
  return all;
}

}  // namespace tagscope
