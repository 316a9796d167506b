#include "program/file_watch.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace homing {

FileStamp FileStamp::of(const std::filesystem::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    return {};
  }
  const auto whole = [](auto number) { return static_cast<std::uint64_t>(number); };
  return {.is_folder = S_ISDIR(status.st_mode),
          .size = status.st_size,
          .identity_and_times = {status.st_dev, status.st_ino, whole(status.st_mtim.tv_sec),
                                 whole(status.st_mtim.tv_nsec), whole(status.st_ctim.tv_sec),
                                 whole(status.st_ctim.tv_nsec)}};
}

void FileWatch::watch(const std::vector<std::filesystem::path>& paths) {
  std::map<std::filesystem::path, Watched> earlier = std::exchange(watched_, {});
  for (const std::filesystem::path& path : paths) {
    const bool is_new = !earlier.contains(path);
    const FileStamp stamp = is_new ? FileStamp::of(path) : earlier[path].stamp;
    watched_[path] = {.stamp = stamp, .had_content = !stamp.is_folder && stamp.size > 0};
    has_changed_ = has_changed_ || is_new;
  }
}

bool FileWatch::poll() {
  still_polls_ = has_changed_ ? still_polls_ + 1 : 0;
  for (auto& [path, watched] : watched_) {
    const FileStamp stamp = FileStamp::of(path);
    if (stamp != std::exchange(watched.stamp, stamp)) {
      has_changed_ = true;

      // A folder that other programs write to may never be still.
      still_polls_ = stamp.is_folder ? still_polls_ : 0;
    }
  }
  if (still_polls_ < kStillPolls) {
    return false;
  }
  has_changed_ = false;
  still_polls_ = 0;
  return true;
}

bool FileWatch::is_still() const {
  return std::ranges::all_of(watched_, [](const auto& entry) {
    return entry.second.stamp.is_folder || entry.second.stamp == FileStamp::of(entry.first);
  });
}

std::optional<std::filesystem::path> FileWatch::emptied_file() const {
  for (const auto& [path, watched] : watched_) {
    if (watched.had_content && watched.stamp.size == 0) {
      return path;
    }
  }
  return std::nullopt;
}

}  // namespace homing
