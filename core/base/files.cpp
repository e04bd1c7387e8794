#include "base/files.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <zlib.h>

#include <cstdlib>
#include <random>

#include "base/input_file.h"

namespace tagscope {
namespace {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// Programs that this one starts do not inherit it.
OpenFile openFile(const std::filesystem::path& path, const std::string& mode) {
  return {std::fopen(path.c_str(), (mode + "e").c_str()), std::fclose};
}

std::string lastCause() { return std::generic_category().message(errno); }

std::string uniqueSuffix() { return fmt::format(".{:08x}.part", std::random_device()()); }

}  // namespace

NewFile::NewFile(std::filesystem::path path, Writers writers) : path_(std::move(path)), written_(path_) {
  // A device, a pipe or a link must be written through, not replaced.
  std::error_code error;
  const auto kind = std::filesystem::symlink_status(path_, error).type();
  if (kind == std::filesystem::file_type::regular || kind == std::filesystem::file_type::not_found)
    written_ += writers == Writers::One ? ".part" : uniqueSuffix();
  out_.open(written_, std::ios::binary);
  if (!out_) throw InputError({path_.string()}, "cannot be written: " + lastCause());
}

NewFile::~NewFile() {
  std::error_code ignored;
  if (written_ != path_) std::filesystem::remove(written_, ignored);
}

void NewFile::check() const {
  if (!out_) throw std::runtime_error(path_.string() + ": could not be written: " + lastCause());
}

void NewFile::write(std::string_view bytes) {
  out_ << bytes;
  check();
}

void NewFile::seek(std::size_t offset) { out_.seekp(static_cast<std::streamoff>(offset)); }

void NewFile::commit() {
  out_.close();
  check();
  if (written_ != path_) std::filesystem::rename(written_, path_);
  written_ = path_;
}

std::string gzipped(std::string bytes) {
  constexpr int kWindowBitsWithGzipHeader = MAX_WBITS + 16;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, kWindowBitsWithGzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> open(&stream, deflateEnd);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  if (deflate(&stream, Z_FINISH) != Z_STREAM_END || stream.total_in != bytes.size())
    throw std::length_error("more than 4 GB cannot be gzipped at once");
  packed.resize(stream.total_out);
  return packed;
}

void writeFile(const std::filesystem::path& path, std::string_view bytes) {
  NewFile file(path, NewFile::Writers::Several);
  file.write(bytes);
  file.commit();
}

std::string readFile(const std::filesystem::path& path) {
  InputFile file(path);
  std::string bytes;
  for (std::string part; !(part = file.read(1 << 20)).empty();) bytes += part;
  return bytes;
}

void makeFolder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError({folder.string()}, "cannot be made: " + error.message());
}

void writeFolder(const std::filesystem::path& folder, const std::map<std::string, std::string>& files) {
  for (const auto& [name, bytes] : files) {
    if (std::filesystem::exists(folder / name))
      throw InputError({(folder / name).string()}, "exists already; choose a new folder");
  }

  const bool isNew = !std::filesystem::exists(folder);
  const std::filesystem::path target = (folder / "").parent_path(),
                              staged =
                                  isNew ? std::filesystem::path(target) += uniqueSuffix() : target / uniqueSuffix();
  makeFolder(staged);
  try {
    for (const auto& [name, bytes] : files) {
      makeFolder((staged / name).parent_path());
      writeFile(staged / name, bytes);
    }
    if (isNew) return std::filesystem::rename(staged, target);
    for (const auto& [name, bytes] : files) {
      makeFolder((target / name).parent_path());
      std::filesystem::rename(staged / name, target / name);
    }
  } catch (const std::exception&) {
    std::filesystem::remove_all(staged);
    throw;
  }
  std::filesystem::remove_all(staged);
}

TemporaryFolder::TemporaryFolder(const std::string& stem) {
  std::string pattern = (std::filesystem::temp_directory_path() / (stem + "-XXXXXX")).string();
  if (!mkdtemp(pattern.data())) throw std::runtime_error(pattern + ": cannot be made: " + lastCause());
  folder_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  const OpenFile file = openFile(path, "r");
  if (!file) throw InputError({path.string()}, "cannot be read: " + lastCause());
  size_ = std::filesystem::file_size(path);
  if (size_ == 0) return;
  void* const data = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0);
  if (data == MAP_FAILED) throw std::runtime_error(path.string() + ": cannot be read: " + lastCause());
  data_.reset(static_cast<char*>(data), [size = size_](char* bytes) { munmap(bytes, size); });
}

void MappedFile::release() const { madvise(data_.get(), size_, MADV_DONTNEED); }

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::filesystem::path userCacheFolder() {
  const std::filesystem::path cache = environmentVariable("XDG_CACHE_HOME"), home = environmentVariable("HOME");
  return !cache.empty() ? cache : !home.empty() ? home / ".cache" : std::filesystem::temp_directory_path();
}

std::filesystem::path cacheFolder(const std::string& part) {
  std::filesystem::path folder = userCacheFolder() / "tagscope";
  if (!part.empty()) folder /= part;
  makeFolder(folder);
  return folder;
}

}  // namespace tagscope
