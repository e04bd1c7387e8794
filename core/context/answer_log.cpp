#include "context/answer_log.h"

#include "base/files.h"
#include "base/json.h"
#include "base/strings.h"

namespace tagscope {
namespace {

Json entryJson(const std::string& key, const TimedLine& answer) {
  return {{"request", key}, {"answer", answer.line}, {"seconds", answer.seconds}, {"start", answer.includesStart}};
}

std::string lineOf(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n'; }

}  // namespace

AnswerLog::AnswerLog(std::filesystem::path file, CommandFiles files, bool anew)
    : file_(std::move(file)), files_(std::move(files)), replaces_(anew) {
  if (!anew && std::filesystem::exists(file_)) namingFile(file_.string(), [&] { load(); });
}

void AnswerLog::load() {
  const std::string text = readFile(file_);
  Fingerprints before;
  for (const std::string_view line : splitAt(text, '\n')) {
    // A kill may have cut the last line short.
    const nlohmann::json value = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (value.contains("files")) {
      before = value["files"];
      replaces_ = value.at("replaces");
    }
    if (value.contains("writes")) before.erase(value["writes"]);
    if (value.contains("request"))
      answers_[value["request"]] = {{value.at("answer"), value.at("seconds"), value.at("start")}};
  }
  changed_ = changedFiles(before, inputs());
  if (!changed_.empty()) answers_.clear();
  for (const auto& [key, checksum] : Fingerprints(inputs())) {
    if (!answers_.empty() && !before.contains(key)) files_.drop(key);  // The earlier try made it, or wrote to it.
  }
}

std::optional<TimedLine> AnswerLog::find(const std::string& request) {
  const auto entry = answers_.find(Sha256().add(request).finish());
  if (entry == answers_.end()) return std::nullopt;
  entry->second.isUsed = true;
  return entry->second.answer;
}

void AnswerLog::add(const std::string& request, const TimedLine& answer) {
  if (!out_.is_open()) rewrite();
  const std::string key = Sha256().add(request).finish();
  append(entryJson(key, answer));
  answers_[key] = {answer, true};
  noteOutputs(answer.includesStart);
}

void AnswerLog::noteOutputs(bool asItStartedOrEnded) {
  for (const std::string& key : files_.newOutputs(asItStartedOrEnded)) {
    if (out_.is_open()) append({{"writes", key}});
  }
}

void AnswerLog::rewrite() {
  std::string text = lineOf({{"files", inputs()}, {"replaces", replaces_}});
  for (const auto& [key, entry] : answers_) text += lineOf(entryJson(key, entry.answer));
  makeFolder(file_.parent_path());
  writeFile(file_, text);
  out_ = std::ofstream(file_, std::ios::app);
}

void AnswerLog::append(const Json& line) {
  if (!(out_ << lineOf(line) << std::flush)) throw std::runtime_error(file_.string() + ": could not be written");
}

void AnswerLog::discard() {
  answers_.clear();
  out_.close();
  std::error_code ignored;
  std::filesystem::remove(file_, ignored);
  std::filesystem::remove(file_.parent_path(), ignored);  // Which fails unless it is empty.
}

void AnswerLog::release() {
  std::erase_if(answers_, [](const auto& entry) { return entry.second.isUsed; });
  keep();
}

void AnswerLog::keep() {
  replaces_ = false;
  answers_.empty() ? discard() : rewrite();
}

}  // namespace tagscope
