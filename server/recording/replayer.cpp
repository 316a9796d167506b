#include "recording/replayer.hpp"

#include <spdlog/fmt/fmt.h>

#include <system_error>
#include <utility>

#include "recording/chunk_file.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

std::optional<Chunk> chunk_from(Unpacked unpacked, std::span<const std::uint8_t> encoded,
                                HeaderUse header) {
  return unpacked == Unpacked::whole || unpacked == Unpacked::after_damage
             ? decode_chunk(encoded, header)
             : std::nullopt;
}

}  // namespace

std::ifstream open_recording(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.peek();  // A folder opens, and only fails to be read.
  if (file.fail()) {
    const std::string cause = std::generic_category().message(errno);
    throw std::runtime_error("cannot read " + quote_text(path.string()) + ": " + cause);
  }
  return file;
}

Replayer::Replayer(std::istream& file, std::ostream& log)
    : file_(file),
      log_(log),
      chunk_(read_opening()),
      header_(*chunk_.header),
      first_tick_(chunk_.keyframe.tick),
      arena_(header_.room, header_.missiles_per_room) {
  if (!restore(chunk_.keyframe)) {
    throw std::runtime_error("the file is damaged before its first tick");
  }
  if (faults_ > 0) {
    log_ << "error: the file is damaged before tick " << count(first_tick_) << '\n';
  }
  if (!rewind_to_empty_room()) {
    restore(chunk_.keyframe);
    chunk_.steps.clear();
    commands_ = chunk_.opening_commands;
  }
}

/// The header is stored again with the second keyframe, in case the file's start is lost.
Chunk Replayer::read_opening() {
  const std::optional<std::uint32_t> format = read_preamble(file_);
  if (format && *format != kRecordingFormat) {
    throw std::runtime_error(
        fmt::format("the recording has format {}, and this program reads format {}", *format,
                    kRecordingFormat));
  }

  bool damaged = !format;
  bool is_recording = format.has_value();
  for (Unpacked unpacked = unpack_chunk(file_, encoded_); unpacked != Unpacked::end_of_file;
       unpacked = unpack_chunk(file_, encoded_)) {
    std::optional<Chunk> chunk = chunk_from(unpacked, encoded_, HeaderUse::read);
    if (chunk && chunk->header && chunk->has_keyframe) {
      faults_ = damaged || unpacked != Unpacked::whole ? 1 : 0;
      return *std::move(chunk);
    }
    damaged = true;
    is_recording = is_recording || chunk.has_value();
    if (unpacked == Unpacked::unreadable) {
      break;
    }
  }

  if (!is_recording) {
    throw std::runtime_error("this is not a homing recording");
  }
  throw std::runtime_error(
      damaged ? "the file is damaged before its first tick, where the room's settings were"
              : "the file was cut short before its first tick");
}

/// If the opening commands take an empty room to the first keyframe, they were the room's first
/// step. It is then played like any other, and its events are not lost.
bool Replayer::rewind_to_empty_room() {
  const ArenaState& keyframe = chunk_.keyframe;
  const ArenaState empty{
      .tick = keyframe.tick - 1,
      .next_missile = keyframe.missiles.empty() ? keyframe.next_missile : keyframe.missiles[0].id};
  if (chunk_.opening_commands.empty() || !restore(empty)) {
    return false;
  }
  const std::uint32_t digest = digest_of(arena_, arena_.step(chunk_.opening_commands));
  arena_.save(saved_);
  if (saved_ != keyframe) {
    return false;
  }
  chunk_.commands = std::move(chunk_.opening_commands);
  chunk_.steps = {{static_cast<std::uint32_t>(chunk_.commands.size()), digest}};
  return restore(empty);
}

bool Replayer::step() {
  while (state_ == State::lost || steps_played_ == chunk_.steps.size()) {
    if (std::exchange(chunk_.has_keyframe, false)) {
      steps_played_ = chunk_.steps.size();
      take_keyframe(chunk_.keyframe);
    }
    if (!read_next_chunk()) {
      return false;
    }
  }

  const RecordedStep& step = chunk_.steps[steps_played_++];
  commands_ = std::span(chunk_.commands).subspan(commands_played_, step.commands);
  commands_played_ += step.commands;
  report_ = &arena_.step(commands_);
  check(digest_of(arena_, *report_) == step.digest &&
        (!step.checksum || arena_.checksum() == *step.checksum));
  return true;
}

bool Replayer::read_next_chunk() {
  while (!has_ended_) {
    const Unpacked unpacked = unpack_chunk(file_, encoded_);
    if (unpacked == Unpacked::end_of_file) {
      log_ << "note: the file was cut short after tick " << count(arena_.tick()) << '\n';
      has_ended_ = true;
      break;
    }
    std::optional<Chunk> chunk = chunk_from(unpacked, encoded_, HeaderUse::skip);
    has_ended_ = unpacked == Unpacked::unreadable || (chunk && chunk->last);
    if (!chunk || unpacked != Unpacked::whole ||
        (!chunk->last && chunk->first_tick != arena_.tick() + 1)) {
      note_damage();
    }
    if (chunk && !has_ended_) {
      commands_ = {};
      chunk_ = *std::move(chunk);
      steps_played_ = 0;
      commands_played_ = 0;
      return true;
    }
  }
  return false;
}

void Replayer::skip_towards(Tick tick) {
  std::streampos resume_at = file_.tellg();
  if (resume_at < 0) {
    return;
  }
  for (Unpacked unpacked = Unpacked::whole;
       unpacked != Unpacked::end_of_file && unpacked != Unpacked::unreadable;) {
    unpacked = unpack_chunk(file_, encoded_);
    const std::optional<Chunk> chunk = chunk_from(unpacked, encoded_, HeaderUse::skip);
    if (chunk && (chunk->last || chunk->first_tick > tick)) {
      break;
    }
    if (chunk && chunk->has_keyframe && chunk->keyframe.tick <= tick && restore(chunk->keyframe)) {
      chunk_ = {};
      resume_at = file_.tellg();
    }
  }
  file_.clear();
  file_.seekg(resume_at);
}

bool Replayer::knows_motion() const {
  return header_.motion_version >= kFirstVersions.motion &&
         header_.motion_version <= kMotionVersion;
}

bool Replayer::restore(const ArenaState& state) {
  if (!arena_.restore(state)) {
    return false;
  }
  empty_report_.tick = state.tick;
  report_ = &empty_report_;
  commands_ = {};
  return true;
}

void Replayer::take_keyframe(const ArenaState& keyframe) {
  if (knows_motion() && state_ == State::following) {
    arena_.save(saved_);
    if (saved_ == keyframe) {
      return;
    }
    check(false);
  }

  if (keyframe.tick < arena_.tick() || !restore(keyframe)) {
    note_damage();
    return;
  }
  if (state_ != State::following) {
    log_ << "note: going on from the keyframe at tick " << count(arena_.tick()) << '\n';
  }
  state_ = State::following;
}

void Replayer::check(bool matches) {
  if (!matches && knows_motion() && state_ == State::following) {
    log_ << "error: the checksum differs at tick " << count(arena_.tick()) << '\n';
    state_ = State::astray;
    ++faults_;
  }
}

void Replayer::note_damage() {
  if (std::exchange(state_, State::lost) != State::lost) {
    log_ << "error: the file is damaged after tick " << count(arena_.tick()) << '\n';
    ++faults_;
  }
}

}  // namespace homing
