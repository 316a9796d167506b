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
  const auto ran_out = [&file] {
    return file.bad() ? Unpacked::unreadable : Unpacked::end_of_file;
  };

  std::array<std::uint8_t, kChunkPrefixBytes> prefix{};
  if (!read_exactly(file, prefix)) {
    return ran_out();
  }
  const auto size = load_little_endian<std::uint32_t>(prefix);
  if (~size != load_little_endian<std::uint32_t>(Bytes(prefix).subspan(4)) ||
      size > ZSTD_compressBound(kMaxChunkBytes)) {
    return Unpacked::unreadable;
  }

  std::vector<std::uint8_t> frame(size);
  if (!read_exactly(file, frame)) {
    return ran_out();
  }
  return decompress(frame, encoded) ? Unpacked::whole : Unpacked::damaged;
}

}  // namespace homing
