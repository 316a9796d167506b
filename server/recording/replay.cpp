#include "recording/replay.hpp"

#include "recording/missile_story.hpp"
#include "recording/replayer.hpp"
#include "settings/text.hpp"
#include "world/event_order.hpp"
#include "world/value_json.hpp"
#include "world/world_json.hpp"

namespace homing {
namespace {

/// Says for whom each property is that not everyone gets.
void append_private_properties(std::string& line, const PropertyStore& properties) {
  ValueList listed;
  for (const auto& [owner, owned] : properties.by_owner()) {
    for (const auto& [key, stored] : owned) {
      if (stored.audience != Audience::all) {
        listed.emplace_back(
            ValueTable{{"ship", static_cast<std::int64_t>(owner)},
                       {"key", key},
                       {"audience", stored.audience == Audience::team ? "team" : "owner"}});
      }
    }
  }
  if (!listed.empty()) {
    line.insert(line.size() - 1, R"(,"private":)" + to_json_text(listed));
  }
}

/// Writes the lines that `homing-client --print` would have, had it seen the whole room.
class WorldPrinter {
 public:
  WorldPrinter(std::int64_t every, std::ostream& out) : every_(every), out_(out) {}

  void watch(const Arena& arena, const TickReport& report, std::span<const Command> commands) {
    gather_events(arena, report);
    gather_messages(report.tick, commands);
    const std::int64_t tick = count(arena.tick());
    const int snapshot_ticks = arena.room().tick_rate / arena.room().snapshot_rate;
    if (tick % snapshot_ticks == 0 && (every_ <= 0 || tick % every_ == 0)) {
      print(arena);
    }
  }

  /// A room may close or restart between two snapshot ticks, just after its last words.
  void finish(const Arena& arena) {
    if (!messages_.empty() && every_ <= 0) {
      print(arena);
    }
  }

 private:
  void gather_messages(Tick tick, std::span<const Command> commands) {
    for (const Command& command : commands) {
      if (const auto* sent = std::get_if<command::SendMessage>(&command)) {
        messages_.push_back({.message = {tick, sent->kind, sent->data}});
        if (sent->to != ShipId::none) {
          messages_.back().to = sent->to;
        }
      } else if (const auto* received = std::get_if<command::ReceiveMessage>(&command)) {
        messages_.push_back(
            {.message = {tick, received->kind, received->data}, .from = received->from});
      }
    }
  }

  void gather_events(const Arena& arena, const TickReport& report) {
    std::vector<Event>& events = world_.events;
    events.insert(events.end(), report.ship_events.begin(), report.ship_events.end());
    events.insert(events.end(), report.missile_ends.begin(), report.missile_ends.end());
    for (const std::vector<Launch>* launches : {&report.children, &report.launches}) {
      for (const Launch& launch : *launches) {
        events.push_back(arena.event_of(launch));
      }
    }
    for (const Encounter& decoying : report.decoyings) {
      events.push_back(decoying.event);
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

    std::vector<Property> properties;
    for (const auto& [owner, owned] : arena.properties().by_owner()) {
      for (const auto& [key, stored] : owned) {
        properties.push_back({owner, key, stored.value});
      }
    }
    sort_events(world_.events);

    std::string line = to_json_line(world_, roster, properties, messages_, arena.room().classes);
    append_private_properties(line, arena.properties());
    out_ << line << '\n';
    messages_.clear();
    world_.ships.clear();
    world_.missiles.clear();
    world_.events.clear();
  }

  std::int64_t every_;
  std::ostream& out_;
  World world_;
  std::vector<Missile> missiles_;
  std::vector<PrintedMessage> messages_;
};

/// True if every tick in the file was verified.
bool give_verdict(const Replayer& replayer, std::ostream& log) {
  const RecordingHeader& header = replayer.header();
  if (!replayer.knows_motion()) {
    log << "note: recorded with motion version " << header.motion_version
        << ", and this program has " << kMotionVersion << ", so it was played from its keyframes\n";
  }
  const bool verified = replayer.knows_motion() && replayer.faults() == 0;
  log << "room " << quote_text(header.room_name)
      << (header.mode != RecordingHeader{}.mode ? " in mode " + quote_text(header.mode) : "")
      << ", ticks " << count(replayer.first_tick()) << " to " << count(replayer.arena().tick())
      << (verified ? ": verified, every checksum matches\n" : ": not verified\n");
  return verified;
}

}  // namespace

int replay(const ReplayOptions& options, std::ostream& out, std::ostream& log) {
  std::ifstream file;
  try {
    file = open_recording(options.file);
  } catch (const std::runtime_error& error) {
    log << "error: " << error.what() << '\n';
    return 2;
  }
  return replay(file, options, out, log);
}

int replay(std::istream& file, const ReplayOptions& options, std::ostream& out, std::ostream& log) {
  std::optional<Replayer> replayer;
  try {
    replayer.emplace(file, log);
  } catch (const std::runtime_error& error) {
    log << "error: " << error.what() << '\n';
    return 1;
  }

  const bool prints = options.print || options.print_every > 0;
  const bool explains = options.missile != MissileId::none;
  WorldPrinter printer(options.print_every, out);
  // Beside JSON lines, the story would spoil them for whatever reads them.
  MissileStory story(options.missile, prints ? log : out);

  const Arena& arena = replayer->arena();
  for (bool has_tick = arena.tick() == replayer->first_tick() || replayer->step(); has_tick;
       has_tick = replayer->step()) {
    if (prints && out) {
      printer.watch(arena, replayer->report(), replayer->commands());
    }
    if (explains) {
      story.watch(arena, replayer->report(), replayer->commands());
    }
  }
  printer.finish(arena);
  const bool verified = give_verdict(*replayer, log);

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
