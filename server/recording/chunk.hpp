#pragma once

// A recording is a series of chunks, each a stretch of up to a second. recording.fbs is their
// stored form.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arena/arena.hpp"

namespace homing {

struct RecordingHeader {
  std::uint32_t motion_version = kMotionVersion;
  std::string room_name;
  RoomSpec room;
  int missiles_per_room = 0;
  std::string mode = "default";
};

struct RecordedStep {
  std::uint32_t commands = 0;  ///< How many of the chunk's commands it applied.
  std::uint32_t digest = 0;
  std::optional<std::uint64_t> checksum;

  bool operator==(const RecordedStep&) const = default;
};

struct Chunk {
  std::optional<RecordingHeader> header;
  Tick first_tick{};
  std::vector<RecordedStep> steps;
  std::vector<Command> commands;
  bool has_keyframe = false;
  ArenaState keyframe;  ///< After the last step. Not optional, so that its storage is reused.
  bool last = false;

  /// Of the step that a file's first keyframe stands for, unless the file before has that step.
  std::vector<Command> opening_commands;
};

/// Empties `chunk`, and keeps its storage.
void reset(Chunk& chunk, Tick first_tick);

/// A hash of the ships' tracks and of the missiles that ended. Unlike Arena::checksum it does not
/// read every missile, so every tick can afford one.
std::uint32_t digest_of(const Arena& arena, const TickReport& report);

std::vector<std::uint8_t> encode_chunk(const Chunk& chunk);

/// Unpacking a header's mesh takes many ticks' time, so one who has the header skips the spare.
enum class HeaderUse : std::uint8_t { read, skip };

/// Nothing if the bytes are not a whole chunk. They must be aligned to 8.
std::optional<Chunk> decode_chunk(std::span<const std::uint8_t> bytes,
                                  HeaderUse header = HeaderUse::read);

}  // namespace homing
