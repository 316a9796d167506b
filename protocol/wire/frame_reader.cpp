#include "wire/frame_reader.hpp"

namespace homing {

void FrameReader::feed(Bytes bytes) {
  if (overflowed_) {
    return;
  }
  buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(consumed_));
  consumed_ = 0;
  buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
}

std::optional<Bytes> FrameReader::next() {
  const Bytes unread = Bytes(buffer_).subspan(consumed_);
  if (unread.size() < kFramePrefixBytes) {
    return {};
  }

  const auto size = load_little_endian<std::uint32_t>(unread);
  overflowed_ = size > max_frame_bytes_;
  if (overflowed_ || unread.size() - kFramePrefixBytes < size) {
    return {};
  }

  consumed_ += kFramePrefixBytes + size;
  return unread.subspan(kFramePrefixBytes, size);
}

}  // namespace homing
