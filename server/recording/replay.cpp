#include "recording/replay.hpp"

#include <fstream>
#include <system_error>

#include "recording/missile_story.hpp"
#include "recording/playback.hpp"
#include "settings/text.hpp"
#include "world/event_order.hpp"
#include "world/world_json.hpp"

namespace homing {
namespace {

/// Writes the lines that `homing-client --print` would have, had it seen the whole room.
class WorldPrinter {
 public:
  WorldPrinter(std::int64_t every, std::ostream& out) : every_(every), out_(out) {}

  void watch(const Arena& arena, const TickReport& report) {
    gather_events(arena, report);
    const std::int64_t tick = count(arena.tick());
    const int snapshot_ticks = arena.room().tick_rate / arena.room().snapshot_rate;
    if (tick % snapshot_ticks == 0 && (every_ <= 0 || tick % every_ == 0)) {
      print(arena);
    }
  }

 private:
  void gather_events(const Arena& arena, const TickReport& report) {
    std::vector<Event>& events = world_.events;
    events.insert(events.end(), report.ship_events.begin(), report.ship_events.end());
    events.insert(events.end(), report.missile_ends.begin(), report.missile_ends.end());
    for (const Launch& launch : report.launches) {
      const Ship* target = arena.in_slot(launch.target);
      events.push_back(
          event_of(launch, report.tick, target != nullptr ? target->entry.id : ShipId::none));
    }
  }

  void print(const Arena& arena) {
    world_.tick = arena.tick();
    std::vector<RosterEntry> roster;
    for (const Ship& ship : arena.ships()) {
      if (ship.entry.alive) {
        roster.push_back(ship.entry);
        world_.ships.push_back(view_of(ship, arena.room().tick_rate));
      }
    }
    arena.missiles().list(missiles_);
    for (const Missile& missile : missiles_) {
      world_.missiles.push_back(arena.view_of(missile));
    }

    sort_events(world_.events);

    out_ << to_json_line(world_, roster) << '\n';
    world_.ships.clear();
    world_.missiles.clear();
    world_.events.clear();
  }

  std::int64_t every_;
  std::ostream& out_;
  World world_;
  std::vector<Missile> missiles_;
};

}  // namespace

int replay(const ReplayOptions& options, std::ostream& out, std::ostream& log) {
  std::ifstream file(options.file, std::ios::binary);
  file.peek();  // A folder opens, and only fails to be read.
  if (file.fail()) {
    const std::string cause = std::generic_category().message(errno);
    log << "error: cannot read " << quote_text(options.file) << ": " << cause << '\n';
    return 2;
  }
  return replay(file, options, out, log);
}

int replay(std::istream& file, const ReplayOptions& options, std::ostream& out, std::ostream& log) {
  const bool prints = options.print || options.print_every > 0;
  const bool explains = options.missile != MissileId::none;
  WorldPrinter printer(options.print_every, out);
  // Beside JSON lines, the story would spoil them for whatever reads them.
  MissileStory story(options.missile, prints ? log : out);

  const auto watch = [&](const Arena& arena, const TickReport& report) {
    if (prints && out) {
      printer.watch(arena, report);
    }
    if (explains) {
      story.watch(arena, report);
    }
  };
  const bool verified = play_recording(file, watch, log);

  if (explains && !story.finish()) {
    log << "error: the recording has no missile " << static_cast<std::uint64_t>(options.missile)
        << '\n';
    return 1;
  }
  if (!out.flush()) {
    log << "error: the output could not be written\n";
    return 1;
  }
  return verified ? 0 : 1;
}

}  // namespace homing
