#pragma once

#include <map>
#include <string>
#include <string_view>

#include "corpus/corpus.h"

namespace tagscope {

/// Renames, merges and drops labels.
class LabelMap {
 public:
  using Names = std::map<std::string, std::string, std::less<>>;

  /// From "PERSON=PER,GPE=LOC,DATE=O", where O drops a label. Throws an InputError for anything else.
  explicit LabelMap(std::string_view text = {});

  /// The text, if it is a map.
  static std::string checked(std::string text) {
    const LabelMap map(text);
    return text;
  }

  std::string_view operator()(std::string_view label) const;
  bool drops(std::string_view label) const { return (*this)(label) == "O"; }
  const Names& names() const { return names_; }
  /// On either side of a pair.
  bool mentions(std::string_view label) const;
  /// The labels that become any of these.
  std::vector<std::string> sourcesOf(std::vector<std::string> labels) const;
  /// Throws an InputError if that would leave a token without its part of speech.
  void apply(Prediction& prediction, Task task) const;
  Tagging applied(Tagging tagging, Task task) const;

 private:
  Names names_;
};

/// A map for the predicted labels that the gold lacks: each to the gold label that most of its spans have, or to O if
/// few of them are gold spans at all. Empty if there are no such labels.
std::string proposedLabelMap(const Tagging& gold, const Tagging& predicted);

/// "predicts labels that the gold tags lack: …", with that proposal. Empty if there are none.
std::string foreignLabelsWarning(const Tagging& gold, const Tagging& predicted);

}  // namespace tagscope
