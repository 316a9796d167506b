#pragma once

#include <filesystem>
#include <fstream>

#include "recording/chunk.hpp"

namespace homing {

/// Throws std::runtime_error with the cause.
std::ifstream open_recording(const std::filesystem::path& path);

/// Steps an arena through a recording's commands, holding one chunk at a time, and checks each
/// tick. After a fault it says so in `log`, and goes on from the next keyframe.
class Replayer {
 public:
  /// Throws std::runtime_error with the cause if there is nothing to play.
  Replayer(std::istream& file, std::ostream& log);

  /// Plays the next tick that the file has. False at its end.
  bool step();

  /// Before the first step: jumps to the last keyframe at or before `tick`. A pipe stays where it
  /// is.
  void skip_towards(Tick tick);

  /// It starts at first_tick(), or empty at the tick before if the file has the room's first step.
  [[nodiscard]] const Arena& arena() const { return arena_; }

  /// Of the arena's last tick.
  [[nodiscard]] const TickReport& report() const { return *report_; }
  [[nodiscard]] std::span<const Command> commands() const { return commands_; }

  [[nodiscard]] const RecordingHeader& header() const { return header_; }
  [[nodiscard]] Tick first_tick() const { return first_tick_; }

  /// Without the recording's laws nothing can be checked, and each keyframe resets the arena.
  [[nodiscard]] bool knows_motion() const;

  /// A checksum has differed, and no keyframe has set the arena right yet.
  [[nodiscard]] bool is_astray() const { return state_ == State::astray; }

  /// Damaged stretches and differing checksums so far.
  [[nodiscard]] std::uint64_t faults() const { return faults_; }

 private:
  enum class State : std::uint8_t {
    following,
    astray,  ///< A checksum differed. The ticks until the next keyframe are played all the same.
    lost,    ///< Commands are missing, so nothing can be played until the next keyframe.
  };

  Chunk read_opening();
  bool rewind_to_empty_room();
  bool read_next_chunk();
  bool restore(const ArenaState& state);
  void take_keyframe(const ArenaState& keyframe);
  void check(bool matches);
  void note_damage();

  std::istream& file_;
  std::ostream& log_;
  std::vector<std::uint8_t> encoded_;
  std::uint64_t faults_ = 0;
  State state_ = State::following;
  bool has_ended_ = false;

  Chunk chunk_;
  std::size_t steps_played_ = 0;
  std::size_t commands_played_ = 0;

  RecordingHeader header_;
  Tick first_tick_;
  Arena arena_;
  ArenaState saved_;
  TickReport empty_report_;
  const TickReport* report_ = &empty_report_;
  std::span<const Command> commands_;
};

}  // namespace homing
