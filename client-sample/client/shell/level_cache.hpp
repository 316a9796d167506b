#pragma once

#include <filesystem>
#include <memory>

#include "homing/specs.hpp"

namespace homing {

/// Where a client finds a mesh without downloading it: with another client of this process, or in
/// a folder. A folder that cannot be read or written only costs downloads.
class LevelCache {
 public:
  /// Past this, the files that were used longest ago are removed.
  static constexpr std::uintmax_t kMaxFolderBytes = 256 << 20;

  /// An empty `folder` is none.
  explicit LevelCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Null if it is not there, or its file is damaged. Asking again does not go to the disk.
  std::shared_ptr<const LevelMesh> find(std::uint64_t hash);
  void keep(const std::shared_ptr<const LevelMesh>& mesh);

 private:
  [[nodiscard]] std::filesystem::path file_of(std::uint64_t hash) const;

  std::filesystem::path folder_;
  std::uint64_t missing_ = 0;
};

}  // namespace homing
