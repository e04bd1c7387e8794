#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/comparison.h"
#include "settings/settings.h"
#include "store/records.h"

namespace tagscope {

class Store;

/// Nothing for outside predictions.
std::optional<Settings> settingsOf(const SystemRecord& system);
/// The options that differ from the defaults, as they would be typed.
std::string describeSystem(const SystemRecord& system);

/// What the options mean under this name. If they agree with the system that has it, they are that system, whatever the
/// defaults have become since. Otherwise the defaults are those of `version`.
Settings settingsNamed(const Contents& contents, const std::string& name, const OptionValues& given,
                       int version = Settings::kNewestVersion);

/// The oldest version of the settings among those of these systems that exist. Systems that are added to be compared
/// with them take its defaults.
int sharedVersion(const Contents& contents, const std::vector<std::string>& names);

/// A name stands for one configuration: throws an InputError if finished or running runs have it with another.
void checkSystem(const Contents& contents, const SystemRecord& system);
/// Checks as above, and then records the system.
void claimSystem(Store& store, const SystemRecord& system);
/// A name stands for one set of vectors and one encoder too: throws an InputError if its runs were made from others.
void checkFingerprints(const Contents& contents, const std::string& system, const Fingerprints& fingerprints);

/// The first sentence-level system with finished runs, or else the first with any. Empty if there is none.
std::string defaultBaseline(const Contents& contents);
std::vector<Difference> differencesOf(const Settings& baseline, const Settings& candidate);

/// Baselines and candidates that leave no system out: all against the first baseline, then against another on each
/// corpus that lacks one, and each wider system against its own sentence-level twin.
std::vector<std::pair<std::string, std::string>> naturalPairs(const Contents& contents,
                                                              const std::string& firstBaseline);

/// Whether both have finished runs on some corpus.
bool shareACorpus(const Contents& contents, const std::string& one, const std::string& other);

/// The first other system that shares a corpus with the baseline, and a control only if there is no other.
std::string defaultCandidate(const Contents& contents, const std::string& baseline);

}  // namespace tagscope
