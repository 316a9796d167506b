#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "world/time.hpp"

namespace homing {

/// Differs once a file has been saved again.
struct FileStamp {
  static FileStamp of(const std::filesystem::path& path);
  bool operator==(const FileStamp&) const = default;

  bool is_folder = false;
  std::int64_t size = -1;  ///< -1 if it is missing.
  std::array<std::uint64_t, 6> identity_and_times{};
};

/// Notices that files were saved, by polling. Unlike inotify, that sees through renames, swapped
/// links and the folders that a container's host shares with it.
class FileWatch {
 public:
  static constexpr Duration kPollInterval = std::chrono::milliseconds(100);

  /// An editor may empty a file before it fills it, and may save several in a row.
  static constexpr int kStillPolls = 2;

  /// In place of the earlier ones. A new path counts as changed, since it was read before now.
  /// A folder changes when it gains or loses a file.
  void watch(const std::vector<std::filesystem::path>& paths);

  /// True once for each change, after the files have been still for kStillPolls.
  bool poll();

  /// Between a change and the poll that reports it.
  [[nodiscard]] bool is_settling() const { return has_changed_; }

  /// Whether every file is as it was at the last poll.
  [[nodiscard]] bool is_still() const;

  /// One that is empty now, and was not when watch() was last called.
  [[nodiscard]] std::optional<std::filesystem::path> emptied_file() const;

 private:
  struct Watched {
    FileStamp stamp;
    bool had_content = false;
  };

  std::map<std::filesystem::path, Watched> watched_;
  bool has_changed_ = false;
  int still_polls_ = 0;
};

}  // namespace homing
