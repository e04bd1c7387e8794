// Parquet and Arrow. A program of its own turns the rows into JSON Lines, so that no other command pays for loading
// Arrow. The line of a message is therefore the row.

#include <fstream>

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "base/strings.h"
#include "corpus/io/format.h"

namespace tagscope {

bool isParquet(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::exists(path / "dataset_dict.json", ignored) ||
      (std::filesystem::exists(path / "state.json", ignored) &&
       std::filesystem::exists(path / "dataset_info.json", ignored)))
    return true;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(8, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start.starts_with("\xFF\xFF\xFF\xFF") || start == std::string_view("ARROW1\0\0", 8)) return true;
  // The fifth byte tells it from a text that starts with the gene PAR1.
  return start.starts_with("PAR1") && static_cast<unsigned char>(start[4]) < ' ' && start[4] != '\t' &&
         start[4] != '\n' && start[4] != '\r';
}

TaggedRows readParquet(const std::filesystem::path& path, ReadRequest& request, const Progress& progress) {
  const TemporaryFolder folder;
  const std::filesystem::path converter = helperProgram("tagscope-parquet");
  if (std::filesystem::exists(path / "dataset_dict.json"))
    throw InputError({path.string()},
                     "is a DatasetDict; give the folder of one of its splits, such as " + (path / "test").string());
  std::vector<std::string> command{converter, request.options.labels.empty() ? "name-added" : "keep-added"};
  if (const std::filesystem::path state = path / "state.json"; std::filesystem::is_directory(path)) {
    namingFile(state, [&] {
      const nlohmann::json saved = parseJson(readFile(state));
      for (const nlohmann::json& file : saved.at("_data_files"))
        command.push_back(path / file.at("filename").get<std::filesystem::path>().filename());
    });
  } else {
    command.push_back(path);
  }
  command.push_back(folder / "rows");
  const std::optional<ProgramResult> result = runProgram(command);
  if (!result) throw std::runtime_error(converter.string() + " is missing, and Parquet cannot be read without it");
  if (result->status != 0)
    throw InputError({path.string()}, "cannot be read as Parquet or Arrow: " +
                                          (result->errors.empty() ? "it is damaged" : lastLineOf(result->errors)));
  LineReader reader(folder / "rows", "UTF-8", progress);
  reader.rename(path.string());
  return readJsonRecords(reader, request,
                         std::filesystem::is_directory(path) ? "a saved dataset"
                         : path.extension() == ".arrow"      ? "Arrow"
                                                             : "Parquet");
}

Format parquetFormat() {
  return {.name = "parquet",
          .read = [](LineReader& reader, const ReadRequest&) -> TaggedRows {
            throw InputError({reader.name()}, "is no Parquet file");
          },
          .unit = Format::Unit::Unknown};
}

}  // namespace tagscope
