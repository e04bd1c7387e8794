#pragma once

#include <string>
#include <vector>

#include "corpus/corpus.h"
#include "corpus/schemes.h"

namespace tagscope {

/// The tags that a model chooses from (BIOES, BMES or parts of speech), and which may follow which.
class TagSet {
 public:
  TagSet(Task task, const std::vector<std::string>& labels);

  /// An outside model's tags, any of which may follow any other. Two may have one name.
  static TagSet asGiven(Task task, const std::vector<std::string>& tags);
  /// The same for a model of ours, with the tags that outside models have: BIO in place of BIOES.
  static TagSet unconstrained(Task task, const std::vector<std::string>& labels);

  int size() const { return static_cast<int>(roles_.size()); }
  const Vocabulary& names() const { return names_; }

  bool canStart(int tag) const { return roles_[tag].opens; }
  bool canEnd(int tag) const { return roles_[tag].closes; }
  bool canFollow(int previous, int tag) const {
    return canEnd(previous) ? canStart(tag) : !canStart(tag) && roles_[previous].label == roles_[tag].label;
  }

  /// All of the split's labels must be in the set.
  std::vector<int> encode(const Split& split) const;
  /// The tags of a span of this many tokens. Empty if the set lacks the label.
  std::vector<int> spell(const std::string& label, int length) const;
  Tagging decode(const Text& text, std::vector<int> tags) const;

 private:
  struct Role {
    int label;
    bool opens;
    bool closes;
    int name = 0;
  };

  Scheme scheme_;
  Vocabulary names_;
  std::vector<Role> roles_;
};

}  // namespace tagscope
