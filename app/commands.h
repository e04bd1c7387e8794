#pragma once

#include <CLI/CLI.hpp>

#include "report/exports.h"

namespace tagscope::cli {

void addDemo(CLI::App& app);
void addScore(CLI::App& app);
void addCorpusCommands(CLI::App& app);
void addLayout(CLI::App& app);
void addImport(CLI::App& app);
void addAsk(CLI::App& app);
void addNext(CLI::App& app);
void addTrain(CLI::App& app);
void addGrid(CLI::App& app);
void addSlurmCommands(CLI::App& app);
void addPretrain(CLI::App& app);
void addModelCommands(CLI::App& app);
void addTag(CLI::App& app);
void addStudyCommands(CLI::App& app);
void addArchiveCommands(CLI::App& app);
void addCompare(CLI::App& app);
void addExamples(CLI::App& app);
void addRecurrenceCommands(CLI::App& app);
void addExplainCommands(CLI::App& app);
void addErrors(CLI::App& app);
void addFind(CLI::App& app);
void addGold(CLI::App& app);
void addSuspects(CLI::App& app);
void addMeasures(CLI::App& app);
void addGates(CLI::App& app);

/// Writes the file, and returns notes for the user.
using Exporter = std::function<std::vector<std::string>(const std::shared_ptr<Study>&, const std::string& name,
                                                        const ExportRequest&, const std::filesystem::path& file)>;
void addExport(CLI::App& app, Exporter exporter);

/// Builds the sample study in the cache folder, prints its comparison and writes its charts beside it.
void runDefaultDemo();

}  // namespace tagscope::cli
