#pragma once

// Recordings as files in a folder: their names, and the cap on their total.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace homing {

/// The time in UTC, then the room. Punctuation is percent-encoded, so that no name is a path.
std::string recording_file_stem(std::string_view room, std::chrono::system_clock::time_point time);

/// A recording that is being written. What fails throws std::system_error.
class RecordingFile {
 public:
  /// Fails with `file_exists` rather than replace a file.
  explicit RecordingFile(std::filesystem::path path);

  void append(std::span<const std::uint8_t> bytes);
  void close();

  /// False once someone has removed, moved or emptied it. Writing would still seem to work.
  [[nodiscard]] bool is_in_place() const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Closer> file_;
  std::uint64_t size_ = 0;
};

class RecordingDirectory {
 public:
  /// Makes the folder if need be, and throws std::runtime_error if it cannot be written to. With a
  /// `max_bytes` of 0, nothing is ever deleted.
  RecordingDirectory(std::filesystem::path path, std::uint64_t max_bytes);

  /// A new file that holds `first_chunk`. If that fails it throws, and leaves no file behind.
  [[nodiscard]] RecordingFile create(std::string_view room,
                                     std::span<const std::uint8_t> first_chunk) const;

  /// Deletes the oldest recordings, if `bytes` more could take their total past the cap.
  void make_space_for(std::uint64_t bytes);

  [[nodiscard]] std::uint64_t max_bytes() const { return max_bytes_; }

 private:
  std::filesystem::path path_;
  std::uint64_t max_bytes_;
  std::uint64_t allowance_ = 0;  ///< What may be written before the folder is measured again.
};

}  // namespace homing
