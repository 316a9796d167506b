#pragma once

// A stream is a run of frames: a 32-bit little-endian size, then that many bytes of FlatBuffer.

#include <optional>
#include <vector>

#include "wire/bytes.hpp"

namespace homing {

class FrameReader {
 public:
  explicit FrameReader(std::size_t max_frame_bytes) : max_frame_bytes_(max_frame_bytes) {}

  /// Takes bytes cut anywhere. Call next() until it is empty before feeding again.
  void feed(Bytes bytes);

  /// The next whole frame without its size, valid until the next feed().
  std::optional<Bytes> next();

  /// A frame announced more than the limit. The stream cannot be read any further.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  std::size_t max_frame_bytes_;
  std::vector<std::uint8_t> buffer_;
  std::size_t consumed_ = 0;
  bool overflowed_ = false;
};

}  // namespace homing
