#pragma once

#include "study/runs/contents.h"

namespace tagscope {

/// "bow k=3 jtd" without its window size.
std::string withoutWindow(const std::string& name, int k);

/// The same for a system that has a window.
std::string stemOf(const System& system);

/// Of the finished runs that have one.
std::vector<double> devScores(const Contents& contents, const std::string& corpus, const std::string& system);

/// The k above 1 with the best mean dev score among these systems, and the smaller of equals.
std::optional<Sweep::Choice> bestWindow(const Contents& contents, const std::string& corpus,
                                        const std::vector<Sweep::Choice>& members);

/// One for each family with results at two or more sizes above 1, named like "seq best k".
std::vector<Sweep> findSweeps(const Contents& contents);

/// "seq best k is k = 3 on news and web, and k = 10 on talk." Empty if the name is no sweep's.
std::string describeSweep(const Contents& contents, const std::string& name, const std::vector<std::string>& corpora);
/// That, and a sentence that names the corpora where k = 1 is better on dev than the sweep's choice.
std::vector<std::string> sweepNotes(const Contents& contents, const std::string& name,
                                    const std::vector<std::string>& corpora);

}  // namespace tagscope
