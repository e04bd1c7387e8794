#include "core/base/file_lock.h"

#include <sys/file.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>

namespace tagscope {
namespace {

constexpr std::chrono::seconds kBetweenTouches(3), kMarkerLife(30);

/// Programs that this one starts do not inherit it.
std::unique_ptr<std::FILE, int (*)(std::FILE*)> openLockFile(const std::filesystem::path& path,
                                                             const std::string& mode) {
  return {std::fopen(path.c_str(), (mode + "e").c_str()), std::fclose};
}

bool meansNoLocks(int error) { return error == ENOSYS || error == ENOLCK || error == EOPNOTSUPP; }

std::filesystem::path markerOf(std::filesystem::path lock) { return lock.replace_extension(".held"); }

bool isFresh(const std::filesystem::path& marker) {
  std::error_code missing;
  const auto touched = std::filesystem::last_write_time(marker, missing);
  return !missing && std::filesystem::file_time_type::clock::now() - touched < kMarkerLife;
}

void keepMarker(const std::stop_token& stop, const std::filesystem::path& marker) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::error_code ignored;
  while (!std::condition_variable_any().wait_for(lock, stop, kBetweenTouches, [&] { return stop.stop_requested(); }))
    std::filesystem::last_write_time(marker, std::filesystem::file_time_type::clock::now(), ignored);
  std::filesystem::remove(marker, ignored);
}

}  // namespace

FileLock::FileLock(const std::filesystem::path& path, const Progress& progress) : file_(openLockFile(path, "a+")) {
  if (!file_) throw std::system_error(errno, std::generic_category(), path.string() + ": cannot be written");
  while (!tryLock(path)) {
    progress.report(0, "waiting for another job that needs the same file");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

bool FileLock::tryLock(const std::filesystem::path& path) {
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK || errno == EINTR) return false;
  if (meansNoLocks(errno)) {
    const std::filesystem::path marker = markerOf(path);
    if (openLockFile(marker, "wx")) {
      markerKeeper_ = std::jthread(keepMarker, marker);
      return true;
    }
    if (errno == EEXIST) {
      if (std::filesystem::exists(marker) && !isFresh(marker)) std::filesystem::remove(marker);
      return false;
    }
  }
  throw std::system_error(errno, std::generic_category(), path.string() + ": cannot be locked");
}

bool FileLock::isHeld(const std::filesystem::path& path) {
  const auto file = openLockFile(path, "r");
  if (!file || flock(fileno(file.get()), LOCK_SH | LOCK_NB) == 0) return false;
  return !meansNoLocks(errno) || isFresh(markerOf(path));
}

}  // namespace tagscope
