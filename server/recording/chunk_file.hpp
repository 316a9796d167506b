#pragma once

// A recording file. Numbers are little-endian.
//
//   "HOMINGRC" | format (4 bytes) | packed chunk | packed chunk | ...
//   packed chunk: size (4 bytes) | the size with every bit flipped | a zstd frame of that size
//
// The flipped size tells a damaged size from a file that was cut short. Each frame has its own
// checksum and needs no other, so after damage a reader looks for the next pair of sizes and goes
// on.

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <vector>

namespace homing {

constexpr std::uint32_t kRecordingFormat = 1;

/// Before compression. A keyframe of the largest room fits.
constexpr std::size_t kMaxChunkBytes = std::size_t{256} << 20U;

/// The bytes before the first chunk.
std::vector<std::uint8_t> recording_preamble();

/// Throws std::runtime_error if `encoded` is over kMaxChunkBytes.
std::vector<std::uint8_t> pack_chunk(std::span<const std::uint8_t> encoded);

/// The file's format, or nothing if it is no recording.
std::optional<std::uint32_t> read_preamble(std::istream& file);

enum class Unpacked : std::uint8_t {
  whole,
  after_damage,  ///< It is whole, but bytes that are no chunk came before it.
  damaged,       ///< The next chunk may be whole.
  unreadable,    ///< Nothing but damage is left.
  end_of_file,
};

/// Never seeks, so `file` may be a pipe.
Unpacked unpack_chunk(std::istream& file, std::vector<std::uint8_t>& encoded);

}  // namespace homing
