#include "recording/chunk_file.hpp"

#include <zstd.h>

#include <algorithm>
#include <array>
#include <istream>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "wire/bytes.hpp"

namespace homing {
namespace {

constexpr std::string_view kRecordingMagic = "HOMINGRC";
constexpr std::size_t kChunkPrefixBytes = 8;
constexpr std::size_t kMaxSkippedBytes = std::size_t{64} << 20U;

bool read_exactly(std::istream& file, std::span<std::uint8_t> bytes) {
  return static_cast<bool>(file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)));
}

bool decompress(Bytes frame, std::vector<std::uint8_t>& encoded) {
  // The values for an error and for an unknown size are also over the limit.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMaxChunkBytes) {
    return false;
  }
  encoded.resize(size);
  return ZSTD_decompress(encoded.data(), encoded.size(), frame.data(), frame.size()) == size;
}

/// A packed chunk's sizes, and the first bytes of its frame.
using ChunkStart = std::array<std::uint8_t, kChunkPrefixBytes + 4>;

bool starts_a_chunk(const ChunkStart& start) {
  const auto word = [&start](std::size_t index) {
    return load_little_endian<std::uint32_t>(Bytes(start).subspan(4 * index));
  };
  return word(0) == ~word(1) && word(2) == ZSTD_MAGICNUMBER && word(0) >= 4 &&
         word(0) <= ZSTD_compressBound(kMaxChunkBytes);
}

/// Slides `start` along the file until it is a chunk's. The limit is for streams that never end.
bool find_next_chunk(std::istream& file, ChunkStart& start) {
  char next = 0;
  for (std::size_t skipped = 0; skipped < kMaxSkippedBytes && file.get(next); ++skipped) {
    std::shift_left(start.begin(), start.end(), 1);
    start.back() = static_cast<std::uint8_t>(next);
    if (starts_a_chunk(start)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::uint8_t> recording_preamble() {
  std::vector<std::uint8_t> bytes(kRecordingMagic.size() + sizeof kRecordingFormat);
  std::ranges::copy(kRecordingMagic, bytes.begin());
  store_little_endian(kRecordingFormat, std::span(bytes).subspan(kRecordingMagic.size()));
  return bytes;
}

std::vector<std::uint8_t> pack_chunk(std::span<const std::uint8_t> encoded) {
  if (encoded.size() > kMaxChunkBytes) {
    throw std::runtime_error("one second of it is over 256 MiB");
  }
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  if (!context) {
    throw std::bad_alloc();
  }
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);

  std::vector<std::uint8_t> packed(kChunkPrefixBytes + ZSTD_compressBound(encoded.size()));
  const std::span frame = std::span(packed).subspan(kChunkPrefixBytes);
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), encoded.data(), encoded.size());
  if (ZSTD_isError(size) != 0) {
    throw std::runtime_error(ZSTD_getErrorName(size));
  }

  store_little_endian(static_cast<std::uint32_t>(size), packed);
  store_little_endian(~static_cast<std::uint32_t>(size), std::span(packed).subspan(4));
  packed.resize(kChunkPrefixBytes + size);
  return packed;
}

std::optional<std::uint32_t> read_preamble(std::istream& file) {
  std::array<std::uint8_t, kRecordingMagic.size() + sizeof kRecordingFormat> bytes{};
  if (!read_exactly(file, bytes) ||
      !std::equal(kRecordingMagic.begin(), kRecordingMagic.end(), bytes.begin())) {
    return std::nullopt;
  }
  return load_little_endian<std::uint32_t>(Bytes(bytes).subspan(kRecordingMagic.size()));
}

Unpacked unpack_chunk(std::istream& file, std::vector<std::uint8_t>& encoded) {
  ChunkStart start{};
  if (!read_exactly(file, start)) {
    return file.bad() ? Unpacked::unreadable : Unpacked::end_of_file;
  }
  const bool in_step = starts_a_chunk(start);
  if (!in_step && !find_next_chunk(file, start)) {
    return Unpacked::unreadable;
  }

  const Bytes first_bytes = Bytes(start).subspan(kChunkPrefixBytes);
  std::vector<std::uint8_t> frame(load_little_endian<std::uint32_t>(start));
  std::ranges::copy(first_bytes, frame.begin());
  if (!read_exactly(file, std::span(frame).subspan(first_bytes.size()))) {
    return file.bad() || !in_step ? Unpacked::unreadable : Unpacked::end_of_file;
  }
  if (!decompress(frame, encoded)) {
    return Unpacked::damaged;
  }
  return in_step ? Unpacked::whole : Unpacked::after_damage;
}

}  // namespace homing
