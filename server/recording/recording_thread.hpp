#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <mutex>
#include <thread>

#include "recording/chunk.hpp"

namespace homing {

/// Chunks that wait to be written. Written ones are kept for their storage.
struct ChunkQueue {
  std::vector<Chunk> chunks;
  std::size_t used = 0;
  std::size_t bytes = 0;  ///< What they count against the backlog's limit.
  bool closed = false;    ///< No more will come.
  bool overflowed = false;
};

/// What a room's thread and the recording thread share. The room fills the queue, and the
/// recording thread swaps it for an empty one, so neither holds the mutex for long.
struct RecordingInbox {
  std::mutex mutex;
  ChunkQueue queue;
  std::atomic<bool> stopped = false;  ///< The recording has failed: send nothing more.
};

/// The time in UTC, then the room. Punctuation is percent-encoded, so that no name is a path.
std::string recording_file_stem(std::string_view room, std::chrono::system_clock::time_point time);

/// Writes what every room has queued, four times a second.
class RecordingThread {
 public:
  RecordingThread(std::filesystem::path directory, std::atomic<std::uint64_t>& failures,
                  std::size_t backlog_limit);
  ~RecordingThread();

  std::shared_ptr<RecordingInbox> open(std::string_view room);

  /// Claims memory for a queue, until it is written. False if the disk is too far behind.
  bool reserve(std::size_t bytes);

 private:
  struct Recording {
    struct Closer {
      void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::shared_ptr<RecordingInbox> inbox;
    std::string stem;
    std::unique_ptr<std::FILE, Closer> file;
    ChunkQueue taken;
  };

  void run();
  bool wait_and_adopt(std::vector<Recording>& recordings);
  bool drain(Recording& recording);
  void write_taken(Recording& recording) const;
  void create_file(Recording& recording) const;

  const std::filesystem::path directory_;
  std::atomic<std::uint64_t>& failures_;
  const std::size_t backlog_limit_;
  std::atomic<std::size_t> backlog_ = 0;

  std::mutex mutex_;
  std::condition_variable stop_requested_;
  bool stopping_ = false;
  std::vector<Recording> opened_;

  std::thread thread_;
};

}  // namespace homing
