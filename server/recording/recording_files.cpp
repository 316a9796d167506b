#include "recording/recording_files.hpp"

#include <fcntl.h>
#include <fnmatch.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <system_error>
#include <vector>

#include "recording/chunk_file.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

namespace fs = std::filesystem;

/// Keeps the whole file name well within the 255 bytes that file systems allow.
constexpr std::size_t kMostStemBytes = 160;

constexpr const char* kRecordingNamePattern =
    "[0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]T[0-9][0-9][0-9][0-9][0-9][0-9]Z-*.homing";

[[noreturn]] void throw_errno() {
  throw std::system_error(errno, std::generic_category());
}

RecordingFile create_with_unused_name(const fs::path& directory, const std::string& stem) {
  for (int copy = 1;; ++copy) {
    try {
      return RecordingFile(directory /
                           (stem + (copy > 1 ? fmt::format(".{}", copy) : "") + ".homing"));
    } catch (const std::system_error& error) {
      // A room can open twice in a second, and servers can share a folder.
      if (error.code() != std::errc::file_exists) {
        throw;
      }
    }
  }
}

/// Only a plain file with both a recording's name and its first bytes, since the folder may hold
/// anything.
bool is_our_recording(const fs::directory_entry& entry) {
  std::error_code error;
  if (fnmatch(kRecordingNamePattern, entry.path().filename().c_str(), 0) != 0 ||
      !fs::is_regular_file(entry.symlink_status(error))) {
    return false;
  }
  std::ifstream file(entry.path(), std::ios::binary);
  return read_preamble(file).has_value();
}

struct StoredRecording {
  fs::file_time_type written;
  fs::path path;
  std::uint64_t size = 0;

  auto operator<=>(const StoredRecording&) const = default;
};

/// Others may change the folder meanwhile, so a file that cannot be measured is passed over.
std::vector<StoredRecording> recordings_by_age(const fs::path& directory) {
  std::vector<StoredRecording> recordings;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, absent)) {
    std::error_code error;
    StoredRecording recording{entry.last_write_time(error), entry.path(), entry.file_size(error)};
    if (!error && is_our_recording(entry)) {
      recordings.push_back(std::move(recording));
    }
  }
  std::ranges::sort(recordings);
  return recordings;
}

/// By this server or by another: each holds a lock on the files that it has open.
bool is_being_written(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return false;
  }
  const bool locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return locked;
}

void delete_oldest_recordings(const fs::path& directory, std::uint64_t bytes_to_keep) {
  const std::vector<StoredRecording> recordings = recordings_by_age(directory);
  std::uint64_t total = 0;
  for (const StoredRecording& recording : recordings) {
    total += recording.size;
  }

  std::error_code refusal;
  for (auto oldest = recordings.begin(); oldest != recordings.end() && total > bytes_to_keep;
       ++oldest) {
    if (is_being_written(oldest->path)) {
      continue;
    }
    std::error_code error;
    if (fs::remove(oldest->path, error)) {
      spdlog::info("deleted {} to stay within record.max_megabytes",
                   quote_text(oldest->path.string()));
    }
    total -= error ? 0 : oldest->size;
    refusal = error ? error : refusal;
  }
  if (refusal) {
    spdlog::warn("cannot delete old recordings from {}: {}", directory.string(), refusal.message());
  }
}

}  // namespace

std::string recording_file_stem(std::string_view room, std::chrono::system_clock::time_point time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm utc{};
  gmtime_r(&seconds, &utc);
  std::string stem(32, '\0');
  stem.resize(std::strftime(stem.data(), stem.size(), "%Y%m%dT%H%M%SZ-", &utc));

  while (!room.empty() && stem.size() < kMostStemBytes) {
    const Character character = take_character(room);
    const auto first = static_cast<unsigned char>(character.bytes.front());
    if (character.is_printable() &&
        (character.bytes.size() > 1 || std::isalnum(first) != 0 || first == '-' || first == '_')) {
      stem += character.bytes;
    } else {
      for (const unsigned char byte : character.bytes) {
        stem += fmt::format("%{:02X}", byte);
      }
    }
  }
  return stem;
}

RecordingFile::RecordingFile(fs::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "abxe")) {
  if (!file_) {
    throw_errno();
  }
  // Only is_being_written needs the lock, so a file system without locks still gets recordings.
  flock(fileno(file_.get()), LOCK_EX | LOCK_NB);
}

void RecordingFile::append(std::span<const std::uint8_t> bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
      std::fflush(file_.get()) != 0) {
    throw_errno();
  }
  size_ += bytes.size();
}

void RecordingFile::close() {
  if (std::fclose(file_.release()) != 0) {
    throw_errno();
  }
}

bool RecordingFile::is_in_place() const {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path_, error);
  return !error && size >= size_;
}

RecordingDirectory::RecordingDirectory(fs::path path, std::uint64_t max_bytes)
    : path_(std::move(path)), max_bytes_(max_bytes) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (!error && access(path_.c_str(), W_OK | X_OK) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    throw std::runtime_error("cannot record into " + path_.string() + ": " + error.message());
  }
}

RecordingFile RecordingDirectory::create(std::string_view room,
                                         std::span<const std::uint8_t> first_chunk) const {
  fs::create_directories(path_);
  RecordingFile file =
      create_with_unused_name(path_, recording_file_stem(room, std::chrono::system_clock::now()));
  try {
    file.append(recording_preamble());
    file.append(first_chunk);
  } catch (const std::system_error&) {
    // Otherwise a full disk would gain an empty file with each try.
    std::error_code ignored;
    fs::remove(file.path(), ignored);
    throw;
  }
  return file;
}

// Measuring reads the whole folder, so each time it clears a sixteenth of the cap to write into.
void RecordingDirectory::make_space_for(std::uint64_t bytes) {
  if (max_bytes_ == 0) {
    return;
  }
  if (bytes > allowance_) {
    allowance_ = std::max(max_bytes_ / 16, bytes);
    delete_oldest_recordings(path_, max_bytes_ - std::min(allowance_, max_bytes_));
  }
  allowance_ -= bytes;
}

}  // namespace homing
