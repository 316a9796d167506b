#include "recording/recording_thread.hpp"

#include <spdlog/spdlog.h>

#include <csignal>
#include <utility>

#include "recording/chunk_file.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

/// A process that is killed loses at most this much of each recording.
constexpr std::chrono::milliseconds kWriteInterval{250};

/// Each new file costs its room a keyframe, so a disk that stays full is not tried more often.
constexpr std::chrono::seconds kNewFileInterval{2};

/// Past a limit on file size, a write then fails as on a full disk, and does not end the process.
void block_file_size_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

RecordingThread::RecordingThread(const RecordSettings& settings,
                                 std::atomic<std::uint64_t>& failures, std::size_t backlog_limit)
    : directory_(settings.directory, std::uint64_t{1'000'000} * settings.max_megabytes),
      failures_(failures),
      backlog_limit_(backlog_limit),
      thread_([this] { run(); }) {}

RecordingThread::~RecordingThread() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_requested_.notify_one();
  thread_.join();
}

std::shared_ptr<RecordingInbox> RecordingThread::open(std::string_view room) {
  Recording recording{.inbox = std::make_shared<RecordingInbox>(), .room = std::string(room)};
  const std::lock_guard lock(mutex_);
  return opened_.emplace_back(std::move(recording)).inbox;
}

bool RecordingThread::reserve(std::size_t bytes) {
  if (backlog_.fetch_add(bytes) + bytes > backlog_limit_) {
    backlog_ -= bytes;
    return false;
  }
  return true;
}

void RecordingThread::run() {
  block_file_size_signal();
  for (bool running = true; running;) {
    running = wait_and_adopt();
    for (auto recording = recordings_.begin(); recording != recordings_.end();) {
      recording = drain(*recording) ? recording + 1 : recordings_.erase(recording);
    }
  }
}

bool RecordingThread::wait_and_adopt() {
  std::unique_lock lock(mutex_);
  stop_requested_.wait_for(lock, kWriteInterval, [this] { return stopping_; });
  std::ranges::move(opened_, std::back_inserter(recordings_));
  opened_.clear();
  return !stopping_;
}

/// Returns false once the room has closed.
bool RecordingThread::drain(Recording& recording) {
  ChunkQueue& taken = recording.taken;
  {
    const std::lock_guard lock(recording.inbox->mutex);
    std::swap(recording.inbox->queue, taken);
  }
  write_taken(recording);
  ask_for_file_if_due(recording);

  const bool closed = taken.closed;
  backlog_ -= taken.bytes;
  taken = {.chunks = std::move(taken.chunks)};
  return !closed;
}

void RecordingThread::write_taken(Recording& recording) {
  ChunkQueue& taken = recording.taken;
  if (recording.file && !recording.file->is_in_place()) {
    note_failure(recording, "its file was removed, moved or emptied");
  }
  for (Chunk& chunk : std::span(taken.chunks).first(taken.used)) {
    write_chunk(recording, chunk);
    if (chunk.last) {
      spdlog::info("room {} is not recorded until a player joins (record.idle_seconds)",
                   quote_text(recording.room));
    }
    reset(chunk, {});  // Frees its text, which is about to leave the backlog's count.
  }
  if (taken.overflowed) {
    note_failure(recording, "the disk is too far behind");
  }
  if (taken.closed) {
    write_chunk(recording, {.last = true});
  }
}

/// After a failure there is no file, and chunks are dropped until one starts the next.
void RecordingThread::write_chunk(Recording& recording, const Chunk& chunk) {
  const bool starts_file = chunk.header && chunk.steps.empty();
  if (starts_file) {
    write_chunk(recording, {.last = true});
  } else if (!recording.file) {
    return;
  }

  try {
    const std::vector<std::uint8_t> packed = pack_chunk(encode_chunk(chunk));
    directory_.make_space_for(packed.size());
    if (starts_file) {
      recording.file = directory_.create(recording.room, packed);
      recording.is_interrupted = false;
      spdlog::info("recording to {}", recording.file->path().string());
      return;
    }
    recording.file->append(packed);
    if (chunk.last) {
      recording.file->close();
      recording.file.reset();
    }
  } catch (const std::exception& error) {
    note_failure(recording, error.what());
  }
}

void RecordingThread::note_failure(Recording& recording, std::string_view cause) {
  recording.file.reset();
  if (!std::exchange(recording.is_interrupted, true)) {
    ++failures_;
    spdlog::error(
        "stopped recording room {}: {}; the game goes on, and a new file starts when it can",
        quote_text(recording.room), cause);
  }
}

/// An open file cannot be deleted, so under a cap the open ones share only a quarter of it.
void RecordingThread::ask_for_file_if_due(Recording& recording) const {
  const std::uint64_t most_bytes = directory_.max_bytes() / (4 * recordings_.size());
  const bool is_large =
      directory_.max_bytes() > 0 && recording.file && recording.file->size() > most_bytes;
  const Time now = Time::clock::now();
  if ((is_large || recording.is_interrupted) &&
      now >= recording.asked_for_file_at + kNewFileInterval) {
    recording.asked_for_file_at = now;
    const std::lock_guard lock(recording.inbox->mutex);
    recording.inbox->wants_new_file = true;
  }
}

}  // namespace homing
