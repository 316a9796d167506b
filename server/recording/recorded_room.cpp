#include "recording/recorded_room.hpp"

#include <spdlog/spdlog.h>

#include <cmath>
#include <sstream>

#include "recording/replayer.hpp"

namespace homing {
namespace {

/// A recording that is being played, and what its Replayer has to say.
class RecordedMatch {
 public:
  explicit RecordedMatch(const std::filesystem::path& path)
      : file_(open_recording(path)), replayer_(file_, notes_) {}

  [[nodiscard]] const Replayer& replayer() const { return replayer_; }

  ArenaState start_at(std::optional<Tick> from) {
    const Arena& arena = replayer_.arena();
    const int interval = arena.room().tick_rate / arena.room().snapshot_rate;
    if (from && *from < arena.tick()) {
      replayer_.skip_towards(Tick{INT64_MAX});
      refuse(*from);
    }
    const Tick wanted = from ? *from - count(*from) % interval : arena.tick();
    replayer_.skip_towards(wanted);
    while (arena.tick() < wanted || count(arena.tick()) % interval != 0 || replayer_.is_astray()) {
      if (!replayer_.step()) {
        refuse(from.value_or(wanted));
      }
    }
    log_notes();

    ArenaState start;
    arena.save(start);
    return start;
  }

  bool next(std::vector<Command>& commands) {
    const Tick played = replayer_.arena().tick();
    const std::uint64_t faults = replayer_.faults();
    const bool has_more = !has_ended_ && replayer_.step();
    has_ended_ = !has_more || replayer_.faults() != faults;
    log_notes();
    if (!has_ended_) {
      commands.insert(commands.end(), replayer_.commands().begin(), replayer_.commands().end());
    } else if (has_more) {
      spdlog::error("the replay ends after tick {}; to watch the rest, serve it with --from {}",
                    count(played), count(next_sound_tick()));
    }
    return !has_ended_;
  }

 private:
  Tick next_sound_tick() {
    while (replayer_.is_astray() && replayer_.step()) {
    }
    return replayer_.arena().tick();
  }

  [[noreturn]] void refuse(Tick from) {
    while (replayer_.step()) {
    }
    throw std::runtime_error(
        fmt::format("cannot play from tick {}: the recording has ticks {} to {}", count(from),
                    count(replayer_.first_tick()), count(replayer_.arena().tick())));
  }

  void log_notes() {
    for (std::string line; std::getline(notes_, line);) {
      spdlog::warn("the recording: {}", line.substr(line.find(' ') + 1));
    }
    notes_ = {};
  }

  std::ifstream file_;
  std::stringstream notes_;
  Replayer replayer_;
  bool has_ended_ = false;
};

}  // namespace

RecordedRoom open_recorded_room(const std::filesystem::path& file, std::optional<Tick> from,
                                float speed) {
  if (!std::isfinite(speed) || speed <= 0) {
    throw std::runtime_error(fmt::format("the speed must be above 0, not {}", speed));
  }
  const auto match = std::make_shared<RecordedMatch>(file);
  const RecordingHeader& header = match->replayer().header();
  if (!match->replayer().knows_motion()) {
    throw std::runtime_error(
        fmt::format("the recording needs motion version {}, and this program has {}",
                    header.motion_version, kMotionVersion));
  }

  const auto game = std::make_shared<GameSettings>();
  game->room = header.room;
  game->missiles_per_room = header.missiles_per_room;
  game->mode = header.mode;
  return {game,
          {.start = match->start_at(from),
           .next = [match](std::vector<Command>& commands) { return match->next(commands); },
           .speed = speed}};
}

}  // namespace homing
