#include "simulation/truth.hpp"

namespace homing::sim {

void Truth::record(const Match& match, const TickReport& report) {
  if (on_step) {
    on_step(report);
  }
  if (on_commands) {
    on_commands(match);
  }
  if (ticks_kept_ == 0) {
    return;
  }
  // A restart skips some ticks.
  if (!worlds_.empty() && worlds_.back().tick + 1 != report.tick) {
    worlds_.clear();
  }

  World world;
  if (worlds_.size() >= ticks_kept_) {
    world = std::move(worlds_.front());
    worlds_.pop_front();
  }
  world.tick = report.tick;
  world.events = report.missile_ends;

  const Arena& arena = match.arena();
  world.ships.clear();
  for (const Ship& ship : arena.ships()) {
    if (ship.slot != Slot::none) {
      world.ships.push_back(view_of(ship, arena.room().tick_rate));
    }
  }
  world.missiles.clear();
  arena.missiles().list(missiles_);
  for (const Missile& missile : missiles_) {
    world.missiles.push_back(arena.view_of(missile));
  }
  worlds_.push_back(std::move(world));
}

const World* Truth::at(Tick tick) const {
  if (worlds_.empty() || tick < worlds_.front().tick || tick > worlds_.back().tick) {
    return nullptr;
  }
  return &worlds_[tick - worlds_.front().tick];
}

}  // namespace homing::sim
