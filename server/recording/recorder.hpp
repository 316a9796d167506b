#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "arena/match.hpp"
#include "settings/settings.hpp"

namespace homing {

class RecordingThread;

/// The most that all rooms together may have waiting for the disk.
constexpr std::size_t kRecordingBacklogBytes = std::size_t{256} << 20U;

/// Records rooms into one folder. A thread of its own compresses and writes, so a slow or full disk
/// interrupts a recording and never a game. Every file can be replayed by itself.
class Recorder {
 public:
  /// Makes the folder if need be, and throws std::runtime_error if it cannot be written to.
  /// Each interruption logs why and adds one to `failures`, which must outlive this.
  Recorder(const RecordSettings& settings, std::atomic<std::uint64_t>& failures,
           std::size_t backlog_limit = kRecordingBacklogBytes);

  /// Finishes the files. Every observer must be gone by now.
  ~Recorder();

  /// Records from the observer's first step until it is destroyed. Any thread may call this.
  std::unique_ptr<MatchObserver> observe(const std::string& room);

 private:
  RecordSettings settings_;
  std::unique_ptr<RecordingThread> thread_;
};

}  // namespace homing
