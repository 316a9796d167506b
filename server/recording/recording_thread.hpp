#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "recording/chunk.hpp"
#include "recording/recording_files.hpp"
#include "settings/settings.hpp"
#include "world/time.hpp"

namespace homing {

/// Chunks that wait to be written. One with a header and no steps starts a file, and a `last` one
/// ends it for want of players. Written ones are kept for their storage.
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
  bool wants_new_file = true;  ///< The room clears it when it starts one.
};

/// Writes what every room has queued, four times a second.
class RecordingThread {
 public:
  /// Throws std::runtime_error if the folder cannot be written to.
  RecordingThread(const RecordSettings& settings, std::atomic<std::uint64_t>& failures,
                  std::size_t backlog_limit);
  ~RecordingThread();

  std::shared_ptr<RecordingInbox> open(std::string_view room);

  /// Claims memory for a queue, until it is written. False if the disk is too far behind.
  bool reserve(std::size_t bytes);

 private:
  struct Recording {
    std::shared_ptr<RecordingInbox> inbox;
    std::string room;
    ChunkQueue taken;
    std::optional<RecordingFile> file;
    bool is_interrupted = false;  ///< It failed, and no file has been started since.
    Time asked_for_file_at{};
  };

  void run();
  bool wait_and_adopt();
  bool drain(Recording& recording);
  void write_taken(Recording& recording);
  void write_chunk(Recording& recording, const Chunk& chunk);
  void note_failure(Recording& recording, std::string_view cause);
  void ask_for_file_if_due(Recording& recording) const;

  // Only the thread touches these two.
  RecordingDirectory directory_;
  std::vector<Recording> recordings_;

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
