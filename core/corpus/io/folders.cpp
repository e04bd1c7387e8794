#include "corpus/io/folders.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "corpus/io/inline_tags.h"
#include "corpus/io/twins.h"

namespace tagscope {

namespace {

using FilePath = std::filesystem::path;

bool endsIn(const FilePath& file, std::string_view ending) {
  return (file.extension() == ".gz" ? file.stem() : file.filename()).string().ends_with(ending);
}

bool isOntoNotesGold(const FilePath& file) { return endsIn(file, "gold_conll"); }
bool isBratAnnotations(const FilePath& file) { return file.extension() == ".ann"; }

class FolderReader {
 public:
  FolderReader(const FilePath& folder, ReadRequest& request, const Progress& progress)
      : folder_(folder), files_(folder), request_(request), progress_(progress), left_(files_.all()) {}

  TaggedRows read() {
    all_.file = (folder_.has_filename() ? folder_ : folder_.parent_path()).string();
    const Choice<std::string>& format = request_.options.layout.format;
    if (*format == "brat" || (format.isOpen() && std::ranges::any_of(left_, isBratAnnotations))) {
      readBrat();
    } else if (request_.takesAnswers() && haveInlineTags(left_, request_)) {
      readMarkedAnswers();
    } else {
      readEach(std::ranges::any_of(left_, isOntoNotesGold) ? take(isOntoNotesGold) : takeTwinsOrAll());
    }
    for (const FilePath& file : left_) addIfAlike(file);
    all_.description += files_.describePassedOver();
    return std::move(all_);
  }

 private:
  template <class Predicate>
  std::vector<FilePath> take(const Predicate& isWanted) {
    std::vector<FilePath> taken;
    std::ranges::copy_if(left_, std::back_inserter(taken), isWanted);
    std::erase_if(left_, isWanted);
    return taken;
  }

  /// Of twins, the file with the words stands for both.
  std::vector<FilePath> takeTwinsOrAll() {
    constexpr std::size_t kTelling = 4;
    const bool mayHaveTwins = request_.layout.format.isOpen() || *request_.layout.format == "twins";
    const auto hasTwin = [&](const FilePath& file) { return twinsOf(file, request_).has_value(); };
    if (!mayHaveTwins || std::ranges::none_of(std::span(left_).first(std::min(kTelling, left_.size())), hasTwin))
      return std::exchange(left_, {});
    std::set<FilePath> words, tags;
    for (const FilePath& file : left_) {
      if (const std::optional<Twins> twins = twinsOf(file, request_)) {
        words.insert(twins->words);
        tags.insert(twins->tags);
      }
    }
    take([&](const FilePath& file) { return tags.contains(file); });
    given_.format = "twins";
    return take([&](const FilePath& file) { return words.contains(file); });
  }

  void readBrat() {
    const std::vector<FilePath> annotations = take(isBratAnnotations);
    all_ = finished(readBratFolder(folder_, annotations, request_, progress_), all_.file, request_);
    for (const FilePath& text : take([](const FilePath& file) { return file.extension() == ".txt"; })) {
      if (std::ranges::binary_search(annotations, FilePath(text).replace_extension(".ann"))) continue;
      all_.count({text.string()}, "text", "had no .ann file, and had to be left out");
      files_.passOver(text);
    }
  }

  void readMarkedAnswers() {
    const std::vector<FilePath> files = std::exchange(left_, {});
    const auto ids = mapped<std::string>(files, [&](const FilePath& file) { return files_.nameOf(file); });
    all_ = finished(readInlineFolder(files, ids, request_, progress_), all_.file, request_);
    all_.description = counted(std::ssize(files), "file") + ", " + all_.description;
  }

  void readEach(const std::vector<FilePath>& files) {
    for (std::size_t i = 0; i < files.size(); ++i) {
      progress_.report(static_cast<double>(i) / static_cast<double>(files.size()),
                       "Reading " + files[i].filename().string());
      add(readFile(files[i], given_), files[i]);
    }
    all_.description = counted(std::ssize(files), "file") + ", " + all_.description;
  }

  /// What one file has shown says nothing about the next.
  TaggedRows readFile(const FilePath& file, const Layout& layout) {
    request_.options = options_;
    request_.layout = layout;
    return readOneFile(file, request_, {progress_.stop});
  }

  void add(const TaggedRows& rows, const FilePath& file) {
    all_.hasTokens = all_.hasTokens && rows.hasTokens;
    all_.append(rows, files_.nameOf(file), request_.options.task);
  }

  void addIfAlike(const FilePath& file) {
    TaggedRows rows;
    try {
      rows = readFile(file, options_.layout);
      if (!all_.isLike(rows))
        throw InputError({file.string()}, "was read as " + rows.description + ", unlike the other files");
    } catch (const InputError& error) {
      all_.warnings.push_back(
          fmt::format("left out {}, because of this: {}", files_.nameOf(file), error.worded(asFlag)));
      return;
    }
    add(rows, file);
    all_.description += fmt::format("; and {} as {}", files_.nameOf(file), rows.description);
  }

  const FilePath& folder_;
  FolderFiles files_;
  ReadRequest& request_;
  const Progress& progress_;
  std::vector<FilePath> left_;
  ReadOptions options_ = request_.options;
  Layout given_ = options_.layout;
  TaggedRows all_;
};

}  // namespace

FolderFiles::FolderFiles(std::filesystem::path folder) : folder_(std::move(folder)) {
  for (std::filesystem::recursive_directory_iterator entry(folder_), end; entry != end; ++entry) {
    const bool isHidden = entry->path().filename().string().starts_with('.');
    if (isHidden) entry.disable_recursion_pending();
    if (!isHidden && entry->is_regular_file()) {
      files_.push_back(entry->path());
    } else if (isHidden || entry->is_symlink() || !entry->is_directory()) {
      passOver(entry->path());
    }
  }
  const bool ofBrat = std::ranges::any_of(files_, isBratAnnotations),
             ofOntoNotes = std::ranges::any_of(files_, isOntoNotesGold);
  const auto isData = [&](const FilePath& file) {
    return !(ofBrat && file.extension() == ".conf") &&
           !(ofOntoNotes && (endsIn(file, "auto_conll") || endsIn(file, "gold_parse_conll") || endsIn(file, "_skel")));
  };
  for (const FilePath& file : files_) {
    if (!isData(file)) passOver(file);
  }
  std::erase_if(files_, std::not_fn(isData));
  if (files_.empty()) throw InputError({folder_.string()}, "is a folder with no files" + describePassedOver());
  std::ranges::sort(files_);
}

std::string FolderFiles::describePassedOver() const {
  constexpr std::ptrdiff_t kMostNamed = 50;
  std::vector<std::string> names = passedOver_;
  std::ranges::sort(names);
  if (const std::ptrdiff_t more = std::ssize(names) - kMostNamed; more > 1) {
    names.resize(kMostNamed);
    names.push_back(withCommas(more) + " more");
  }
  return names.empty() ? "" : "; passed over " + listed(names);
}

TaggedRows readFolder(const std::filesystem::path& folder, ReadRequest& request, const Progress& progress) {
  return FolderReader(folder, request, progress).read();
}

}  // namespace tagscope
