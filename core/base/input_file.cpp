#include "base/input_file.h"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <system_error>

#include "base/errors.h"

namespace tagscope {

InputFile::InputFile(const std::filesystem::path& path) : name_(path.string()), file_(nullptr, gzclose) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw InputError({name_}, "is a folder, but a file was expected");
  file_.reset(name_ == kStandardInput ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(name_.c_str(), "rb"));
  if (!file_) throw InputError({name_}, "cannot be read: " + std::generic_category().message(errno));
  const auto size = std::filesystem::file_size(path, error);
  size_ = error ? 0 : static_cast<double>(size);
}

std::string InputFile::read(std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(gzfread(bytes.data(), 1, count, file_.get()));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError({name_}, "cannot be read: " + std::generic_category().message(errno));
  if (status != Z_OK) throw InputError({name_}, "the gzip data is damaged or cut short");
  return bytes;
}

bool InputFile::isGzipped() const { return gzdirect(file_.get()) == 0; }

double InputFile::fraction() const { return size_ > 0 ? static_cast<double>(gzoffset(file_.get())) / size_ : 0; }

}  // namespace tagscope
