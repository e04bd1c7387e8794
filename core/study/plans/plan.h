#pragma once

#include "corpus/io/corpus_reader.h"
#include "settings/settings.h"
#include "study/runs/catalog.h"

namespace tagscope {

/// A name as a plan gave it, and where.
struct PlacedName {
  std::string name;
  Place place;
};

/// One entry of a plan's systems, which may stand for several window sizes.
struct PlannedSystem {
  std::string name;  ///< Empty for the suggested one.
  OptionValues options;
  std::vector<int> windows;  ///< Empty for the one that the options imply.
  std::string windowFrom;    ///< The label of an earlier entry, whose best k on each corpus this one takes.
  std::vector<PlacedName> corpora;
  Place place;

  /// Never empty. A k that is still to come from a sweep is given as 2, the least that it can be.
  std::vector<int> ownWindows() const;
  /// Zero is the k that the options imply.
  OptionValues optionsAt(int k) const;
  std::string nameAt(int k) const;
  /// Its name without any k.
  std::string label() const;
};

struct SlurmOptions {
  std::string partition;
  std::string account;
  std::string time;
  std::string memory;
  int cpus = 1;
  int gpus = 0;
  std::vector<std::string> more;  ///< Further arguments of sbatch.

  bool operator==(const SlurmOptions&) const = default;
};

/// Corpora × systems × k × seeds.
struct Plan {
  std::vector<CorpusSource> sources;  ///< For corpora that a study may lack.
  std::vector<PublicSource> publicSources;
  std::vector<PlannedSystem> systems;
  std::vector<int> seeds{1};
  Cut cut;  ///< For the corpora that have none of their own.
  SlurmOptions slurm;

  /// Those of all its systems, each once.
  std::vector<PlacedName> corpora() const;
  /// It has no entry if the name is that of no public corpus, in the plan or in the catalog.
  PublicSource publicSourceOf(const std::string& corpus) const;

  /// Paths in it are relative to `file`. Throws an InputError with the line of any unknown key or bad value.
  static Plan parse(std::string_view text, const std::filesystem::path& file);
  /// A file, or else the name of a plan that ships.
  static Plan load(const std::string& name);
};

/// A plan as a form gives it.
struct PlanDraft {
  std::vector<std::string> corpora;
  std::vector<int> seeds;
  Settings shared;
  std::vector<PlannedSystem> systems;

  /// What `Plan::parse` reads.
  std::string toToml() const;
};

/// The text of each plan that ships, by name.
const std::map<std::string, std::string_view>& shippedPlans();
/// Throws an InputError if there is none.
std::string_view shippedPlan(const std::string& name);

}  // namespace tagscope
