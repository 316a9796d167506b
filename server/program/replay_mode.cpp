#include "program/replay_mode.hpp"

#include <spdlog/spdlog.h>

#include <future>
#include <mutex>

#include "recording/recorded_room.hpp"
#include "settings/load.hpp"

namespace homing {
namespace {

/// Reaching the first tick may mean replaying minutes of play. So one playback is made ahead, and
/// a worker waits only if two rooms open in quick succession.
class PlaybackSupply {
 public:
  PlaybackSupply(ServedReplay replay, Playback first)
      : replay_(std::move(replay)), start_(first.start) {
    std::promise<Playback> ready;
    ready.set_value(std::move(first));
    next_ = ready.get_future();
  }

  Playback take() {
    std::unique_lock lock(mutex_);
    std::future<Playback> taken =
        std::exchange(next_, std::async(std::launch::async, [this] { return open(); }));
    lock.unlock();
    return taken.get();
  }

 private:
  /// If the file has gone, the playback ends at once.
  [[nodiscard]] Playback open() const {
    try {
      return open_recorded_room(replay_.file, replay_.from, replay_.speed).playback;
    } catch (const std::runtime_error& error) {
      spdlog::error("the recording cannot be played again: {}", error.what());
      return {.start = start_, .next = [](std::vector<Command>&) { return false; }};
    }
  }

  ServedReplay replay_;
  ArenaState start_;
  std::mutex mutex_;
  std::future<Playback> next_;
};

RecordedRoom open_first(const ServedReplay& replay) {
  try {
    return open_recorded_room(replay.file, replay.from, replay.speed);
  } catch (const std::runtime_error& error) {
    throw SettingsError(error.what());
  }
}

}  // namespace

std::shared_ptr<const Modes> make_replay_mode(const ServedReplay& replay, Settings settings,
                                              ObstacleCache& levels) {
  RecordedRoom first = open_first(replay);
  settings.game = *first.game;
  Mode mode(settings, levels);
  mode.make_playback = [supply = std::make_shared<PlaybackSupply>(
                            replay, std::move(first.playback))] { return supply->take(); };
  return std::make_shared<Modes>(std::vector{mode});
}

}  // namespace homing
