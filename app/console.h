#pragma once

// Results go to standard output, and all else to standard error.

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "corpus/corpus_reader.h"
#include "study/table.h"
#include "study/training_jobs.h"

namespace tagscope::cli {

using Json = nlohmann::ordered_json;

void print(const Json& json);
/// With an empty line between each and what was printed before.
void print(const Table& table);
void printParagraph(const std::string& text);

void tell(const std::string& text);
void tell(const ReadReport& report);

/// Trains side by side and reports progress. Ctrl-C cancels. A failed run does not stop the others; its error is
/// thrown when all have ended.
void trainAll(Study& study, std::vector<RunPlan> plans, int threads, bool tellEpochs);

}  // namespace tagscope::cli
