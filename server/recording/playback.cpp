#include "recording/playback.hpp"

#include <ostream>

#include "recording/chunk_file.hpp"

namespace homing {
namespace {

class Playback {
 public:
  Playback(const RecordingHeader& header, const TickWatcher& watch, std::ostream& log)
      : arena_(header.room, header.missiles_per_room),
        verifies_(header.motion_version == kMotionVersion),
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
      const auto chunk = unpacked == Unpacked::whole ? decode_chunk(encoded) : std::nullopt;
      if (!chunk) {
        note_damage();
      } else if (chunk->last) {
        return;
      } else {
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

std::optional<Chunk> read_first_chunk(std::istream& file, std::ostream& log) {
  const std::optional<std::uint32_t> format = read_preamble(file);
  if (!format) {
    log << "error: this is not a homing recording\n";
    return std::nullopt;
  }
  if (*format != kRecordingFormat) {
    log << "error: the recording has format " << *format << ", and this program reads format "
        << kRecordingFormat << '\n';
    return std::nullopt;
  }

  std::vector<std::uint8_t> encoded;
  const Unpacked unpacked = unpack_chunk(file, encoded);
  auto chunk = unpacked == Unpacked::whole ? decode_chunk(encoded) : std::nullopt;
  if (!chunk || !chunk->header || !chunk->has_keyframe) {
    log << "error: the file "
        << (unpacked == Unpacked::end_of_file ? "was cut short" : "is damaged")
        << " before its first tick\n";
    return std::nullopt;
  }
  return chunk;
}

}  // namespace

bool play_recording(std::istream& file, const TickWatcher& watch, std::ostream& log) {
  const std::optional<Chunk> first = read_first_chunk(file, log);
  if (!first) {
    return false;
  }
  const RecordingHeader& header = *first->header;
  Playback playback(header, watch, log);
  if (!playback.start(first->keyframe)) {
    log << "error: the file is damaged before its first tick\n";
    return false;
  }
  playback.play_rest(file);

  if (header.motion_version != kMotionVersion) {
    log << "note: recorded with motion version " << header.motion_version
        << ", and this program has " << kMotionVersion << ", so it was played from its keyframes\n";
  }
  log << "room " << quoted_name(header.room_name) << ", ticks " << count(first->keyframe.tick)
      << " to " << count(playback.tick())
      << (playback.verified() ? ": verified, every checksum matches\n" : ": not verified\n");
  return playback.verified();
}

std::string quoted_name(std::string_view name) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text = "\"";
  for (std::size_t at = 0; at < name.size(); ++at) {
    auto byte = static_cast<unsigned char>(name[at]);
    // UTF-8 spells the control characters from U+0080 to U+009F as C2 and that byte.
    const bool high_control = byte == 0xC2 && at + 1 < name.size() && (name[at + 1] & 0xE0) == 0x80;
    if (high_control) {
      byte = static_cast<unsigned char>(name[++at]);
    }
    if (high_control || byte < 0x20 || byte == 0x7F) {
      text += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    } else if (byte == '"' || byte == '\\') {
      text += {'\\', name[at]};
    } else {
      text += name[at];
    }
  }
  return text + '"';
}

}  // namespace homing
