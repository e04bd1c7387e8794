#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace tagscope {

/// The path that stands for it. Opening /dev/stdin would start a file anew, and fails for a socket.
inline constexpr const char* kStandardInput = "<stdin>";

/// The bytes of a file, unpacked if it is gzipped.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Returns fewer bytes than asked for only at the end of the file.
  std::string read(std::size_t count);
  /// How much of the file has been read, from 0 to 1. Always 0 for a pipe.
  double fraction() const;
  bool isGzipped() const;
  const std::string& name() const { return name_; }

 private:
  std::string name_;
  double size_ = 0;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace tagscope
