#include "recording/playback.hpp"

#include <ostream>

#include "recording/chunk_file.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

bool is_known_motion(std::uint32_t version) {
  return version >= kFirstVersions.motion && version <= kMotionVersion;
}

std::optional<Chunk> chunk_from(Unpacked unpacked, std::span<const std::uint8_t> encoded) {
  return unpacked == Unpacked::whole || unpacked == Unpacked::after_damage ? decode_chunk(encoded)
                                                                           : std::nullopt;
}

class Replayer {
 public:
  Replayer(const RecordingHeader& header, const TickWatcher& watch, std::ostream& log)
      : arena_(header.room, header.missiles_per_room),
        verifies_(is_known_motion(header.motion_version)),
        watch_(watch),
        log_(log) {}

  /// False if the first keyframe is impossible.
  bool start(const ArenaState& keyframe) {
    if (!arena_.restore(keyframe)) {
      return false;
    }
    watch_(arena_, {.tick = arena_.tick()});
    return true;
  }

  void play_rest(std::istream& file) {
    std::vector<std::uint8_t> encoded;
    for (Unpacked unpacked = Unpacked::whole; unpacked != Unpacked::unreadable;) {
      unpacked = unpack_chunk(file, encoded);
      if (unpacked == Unpacked::end_of_file) {
        log_ << "note: the file was cut short after tick " << count(arena_.tick()) << '\n';
        return;
      }
      const std::optional<Chunk> chunk = chunk_from(unpacked, encoded);
      if (!chunk || unpacked != Unpacked::whole) {
        note_damage();
      }
      if (chunk && chunk->last) {
        return;
      }
      if (chunk) {
        play(*chunk);
      }
    }
  }

  [[nodiscard]] Tick tick() const { return arena_.tick(); }
  [[nodiscard]] bool verified() const { return verifies_ && sound_; }

 private:
  enum class State : std::uint8_t {
    following,
    astray,  ///< A checksum differed. The ticks until the next keyframe are played all the same.
    lost,    ///< Commands are missing, so nothing can be played until the next keyframe.
  };

  void play(const Chunk& chunk) {
    if (chunk.first_tick != arena_.tick() + 1) {
      note_damage();
    }
    const bool steps = state_ != State::lost;
    std::span<const Command> commands = chunk.commands;
    for (std::size_t index = 0; steps && index < chunk.steps.size(); ++index) {
      const RecordedStep& step = chunk.steps[index];
      const TickReport& report = arena_.step(commands.first(step.commands));
      commands = commands.subspan(step.commands);
      check(digest_of(arena_, report) == step.digest &&
            (!step.checksum || arena_.checksum() == *step.checksum));
      watch_(arena_, report);
    }
    if (chunk.has_keyframe) {
      take_keyframe(chunk.keyframe);
    }
  }

  void take_keyframe(const ArenaState& keyframe) {
    if (verifies_ && state_ == State::following) {
      arena_.save(saved_);
      check(saved_ == keyframe);
    }
    if (verifies_ && state_ == State::following) {
      return;
    }

    if (keyframe.tick < arena_.tick() || !arena_.restore(keyframe)) {
      note_damage();
      return;
    }
    if (state_ != State::following) {
      log_ << "note: going on from the keyframe at tick " << count(arena_.tick()) << '\n';
    }
    state_ = State::following;
  }

  void check(bool matches) {
    if (!matches && verifies_ && state_ == State::following) {
      log_ << "error: the checksum differs at tick " << count(arena_.tick()) << '\n';
      state_ = State::astray;
      sound_ = false;
    }
  }

  void note_damage() {
    if (state_ != State::lost) {
      log_ << "error: the file is damaged after tick " << count(arena_.tick()) << '\n';
    }
    state_ = State::lost;
    sound_ = false;
  }

  Arena arena_;
  ArenaState saved_;
  bool verifies_;
  bool sound_ = true;
  State state_ = State::following;
  const TickWatcher& watch_;
  std::ostream& log_;
};

/// The first chunk that play can start from.
struct Opening {
  Chunk chunk;
  bool after_damage = false;
};

/// The header is stored again with the second keyframe, in case the file's start is lost.
std::optional<Opening> read_opening(std::istream& file, std::ostream& log) {
  const std::optional<std::uint32_t> format = read_preamble(file);
  if (format && *format != kRecordingFormat) {
    log << "error: the recording has format " << *format << ", and this program reads format "
        << kRecordingFormat << '\n';
    return std::nullopt;
  }

  std::vector<std::uint8_t> encoded;
  bool damaged = !format;
  bool is_recording = format.has_value();
  for (Unpacked unpacked = unpack_chunk(file, encoded); unpacked != Unpacked::end_of_file;
       unpacked = unpack_chunk(file, encoded)) {
    std::optional<Chunk> chunk = chunk_from(unpacked, encoded);
    if (chunk && chunk->header && chunk->has_keyframe) {
      return Opening{*std::move(chunk), damaged || unpacked != Unpacked::whole};
    }
    damaged = true;
    is_recording = is_recording || chunk.has_value();
    if (unpacked == Unpacked::unreadable) {
      break;
    }
  }

  if (!is_recording) {
    log << "error: this is not a homing recording\n";
  } else if (damaged) {
    log << "error: the file is damaged before its first tick, where the room's settings were\n";
  } else {
    log << "error: the file was cut short before its first tick\n";
  }
  return std::nullopt;
}

}  // namespace

bool play_recording(std::istream& file, const TickWatcher& watch, std::ostream& log) {
  const std::optional<Opening> opening = read_opening(file, log);
  if (!opening) {
    return false;
  }
  const RecordingHeader& header = *opening->chunk.header;
  const ArenaState& keyframe = opening->chunk.keyframe;
  Replayer playback(header, watch, log);
  if (!playback.start(keyframe)) {
    log << "error: the file is damaged before its first tick\n";
    return false;
  }
  if (opening->after_damage) {
    log << "error: the file is damaged before tick " << count(keyframe.tick) << '\n';
  }
  playback.play_rest(file);

  if (!is_known_motion(header.motion_version)) {
    log << "note: recorded with motion version " << header.motion_version
        << ", and this program has " << kMotionVersion << ", so it was played from its keyframes\n";
  }
  const bool verified = playback.verified() && !opening->after_damage;
  log << "room " << quote_text(header.room_name) << ", ticks " << count(keyframe.tick) << " to "
      << count(playback.tick())
      << (verified ? ": verified, every checksum matches\n" : ": not verified\n");
  return verified;
}

}  // namespace homing
