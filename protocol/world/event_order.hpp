#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>

#include "homing/world.hpp"

namespace homing {

/// The parts of a tick in which events happen, in order.
enum class TickPhase : std::uint8_t {
  view,
  commands,
  lost_targets,
  contacts,
  splits,
  expiry,
  launches,
  relocks
};

constexpr TickPhase phase_of(EventType type) {
  switch (type) {
    case EventType::left_view:
      return TickPhase::view;
    case EventType::spawned:
    case EventType::destroyed:
    case EventType::won:
    case EventType::draw:
      return TickPhase::commands;
    case EventType::detonated:
      return TickPhase::lost_targets;
    case EventType::hit:
    case EventType::blocked:
    case EventType::intercepted:
      return TickPhase::contacts;
    case EventType::split:
      return TickPhase::splits;
    case EventType::decoyed:
      return TickPhase::relocks;
    case EventType::expired:
      return TickPhase::expiry;
    case EventType::launch:
      break;
  }
  return TickPhase::launches;
}

/// A ship may fire and then be destroyed or teleported in the same tick. `events` are one tick's,
/// sorted by phase. This moves each such launch to before what its owner did after it.
inline void put_early_launches_first(std::span<Event> events) {
  const auto phase = [](const Event& event) { return phase_of(event.type); };
  const auto commands = std::ranges::equal_range(events, TickPhase::commands, {}, phase);
  const auto launches = std::ranges::equal_range(events, TickPhase::launches, {}, phase);

  auto commands_end = commands.end();
  for (auto launch = launches.begin(); launch != launches.end(); ++launch) {
    auto place = launch;
    for (auto event = commands_end; event != commands.begin();) {
      --event;
      const bool is_spawn = event->type == EventType::spawned;
      if (event->ship != launch->by || !(is_spawn || event->type == EventType::destroyed)) {
        continue;
      }
      if (is_spawn && event->position == launch->position) {
        break;
      }
      place = event;
    }
    if (place != launch) {
      std::rotate(place, launch, launch + 1);
      ++commands_end;
    }
  }
}

/// Into the order in which they happened, and the same whether they came from a block, a parcel or
/// a replay. Ships' events of one tick must already be in order, which is kept. A block does not
/// say when in its phase a missile ended, so those go by id.
inline void sort_events(std::span<Event> events) {
  const auto order = [](const Event& event) {
    return std::tuple(event.tick, phase_of(event.type), event.missile);
  };
  if (!std::ranges::is_sorted(events, {}, order)) {
    std::ranges::stable_sort(events, {}, order);
  }

  for (auto first = events.begin(); first != events.end();) {
    const auto last = std::ranges::upper_bound(first, events.end(), first->tick, {}, &Event::tick);
    put_early_launches_first({first, last});
    first = last;
  }
}

}  // namespace homing
