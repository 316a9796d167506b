#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "arena/match.hpp"

namespace homing {

class RecordingThread;

/// The most that all rooms together may have waiting for the disk.
constexpr std::size_t kRecordingBacklogBytes = std::size_t{256} << 20U;

/// Records rooms into one folder, a file for each time that a room opens. A thread of its own
/// compresses and writes, so a slow or full disk stops a recording and never a game.
class Recorder {
 public:
  /// Makes the folder if need be, and throws std::runtime_error if it cannot be written to.
  /// Each recording that stops early logs why and adds one to `failures`, which must outlive this.
  Recorder(const std::filesystem::path& directory, std::atomic<std::uint64_t>& failures,
           std::size_t backlog_limit = kRecordingBacklogBytes);

  /// Finishes the files. Every observer must be gone by now.
  ~Recorder();

  /// Records from the observer's first step until it is destroyed. Any thread may call this.
  std::unique_ptr<MatchObserver> observe(const std::string& room);

 private:
  std::unique_ptr<RecordingThread> thread_;
};

}  // namespace homing
