#include "recording/recording_thread.hpp"

#include <spdlog/spdlog.h>

#include <csignal>
#include <ctime>
#include <system_error>

#include "recording/chunk_file.hpp"

namespace homing {
namespace {

/// A process that is killed loses at most this much of each recording.
constexpr std::chrono::milliseconds kWriteInterval{250};

/// Keeps the whole file name well within the 255 bytes that file systems allow.
constexpr std::size_t kMostStemBytes = 160;

[[noreturn]] void throw_errno() {
  throw std::system_error(errno, std::generic_category());
}

void write_bytes(std::FILE* file, std::span<const std::uint8_t> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size() || std::fflush(file) != 0) {
    throw_errno();
  }
}

/// Past a limit on file size, a write then fails as on a full disk, and does not end the process.
void block_file_size_signal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

std::string recording_file_stem(std::string_view room, std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm utc{};
  gmtime_r(&seconds, &utc);
  std::string stem(32, '\0');
  stem.resize(std::strftime(stem.data(), stem.size(), "%Y%m%dT%H%M%SZ-", &utc));

  for (const unsigned char byte : room) {
    const bool continues_a_letter = (byte & 0xC0U) == 0x80U;
    if (stem.size() >= kMostStemBytes + (continues_a_letter ? 3 : 0)) {
      break;
    }
    if (byte >= 0x80 || std::isalnum(byte) != 0 || byte == '-' || byte == '_') {
      stem += static_cast<char>(byte);
    } else {
      stem += fmt::format("%{:02X}", byte);
    }
  }
  return stem;
}

RecordingThread::RecordingThread(std::filesystem::path directory,
                                 std::atomic<std::uint64_t>& failures, std::size_t backlog_limit)
    : directory_(std::move(directory)),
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
  Recording recording{.inbox = std::make_shared<RecordingInbox>(),
                      .stem = recording_file_stem(room, std::chrono::system_clock::now())};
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
  std::vector<Recording> recordings;
  for (bool running = true; running;) {
    running = wait_and_adopt(recordings);
    for (auto recording = recordings.begin(); recording != recordings.end();) {
      recording = drain(*recording) ? recording + 1 : recordings.erase(recording);
    }
  }
}

bool RecordingThread::wait_and_adopt(std::vector<Recording>& recordings) {
  std::unique_lock lock(mutex_);
  stop_requested_.wait_for(lock, kWriteInterval, [this] { return stopping_; });
  std::ranges::move(opened_, std::back_inserter(recordings));
  opened_.clear();
  return !stopping_;
}

/// Returns false once the room has closed.
bool RecordingThread::drain(Recording& recording) {
  RecordingInbox& inbox = *recording.inbox;
  ChunkQueue& taken = recording.taken;
  {
    const std::lock_guard lock(inbox.mutex);
    std::swap(inbox.queue, taken);
  }

  try {
    if (!inbox.stopped) {
      write_taken(recording);
    }
  } catch (const std::exception& error) {
    inbox.stopped = true;
    recording.file.reset();
    ++failures_;
    spdlog::error("stopped recording {}: {}; the game goes on", recording.stem, error.what());
  }

  const bool closed = taken.closed;
  backlog_ -= taken.bytes;
  taken = {.chunks = std::move(taken.chunks)};
  return !closed;
}

void RecordingThread::write_taken(Recording& recording) const {
  const ChunkQueue& taken = recording.taken;
  for (const Chunk& chunk : std::span(taken.chunks).first(taken.used)) {
    if (!recording.file) {
      create_file(recording);
    }
    write_bytes(recording.file.get(), pack_chunk(encode_chunk(chunk)));
  }

  if (taken.overflowed) {
    throw std::runtime_error("the disk is too far behind");
  }
  if (taken.closed && recording.file) {
    write_bytes(recording.file.get(), pack_chunk(encode_chunk({.last = true})));
    if (std::fclose(recording.file.release()) != 0) {
      throw_errno();
    }
  }
}

/// Never replaces a file: a room can open twice in a second, and servers can share a folder.
void RecordingThread::create_file(Recording& recording) const {
  std::filesystem::path path;
  for (int copy = 1; !recording.file; ++copy) {
    path = directory_ / (recording.stem + (copy > 1 ? fmt::format(".{}", copy) : "") + ".homing");
    recording.file.reset(std::fopen(path.c_str(), "wbxe"));
    if (!recording.file && errno != EEXIST) {
      throw_errno();
    }
  }
  write_bytes(recording.file.get(), recording_preamble());
  spdlog::info("recording to {}", path.string());
}

}  // namespace homing
