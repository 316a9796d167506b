#pragma once

// Each enum that is counted or printed has a `spelling`, and all that is sized by kEnumCount grows
// with it. cmake/EnumMirrors.cmake fails the build unless the spellings, the schema and the C and
// C# bindings all agree with the enum.

#include <array>
#include <cstddef>
#include <string_view>

#include "homing/messages.hpp"
#include "homing/world.hpp"

namespace homing {

/// Empty for a value that is no enumerator.
constexpr std::string_view spelling(Refusal refusal) {
  switch (refusal) {
    case Refusal::none:
      return "none";
    case Refusal::bad_aim:
      return "bad_aim";
    case Refusal::unknown_weapon:
      return "unknown_weapon";
    case Refusal::unknown_target:
      return "unknown_target";
    case Refusal::not_alive:
      return "not_alive";
    case Refusal::cooldown:
      return "cooldown";
    case Refusal::out_of_range:
      return "out_of_range";
    case Refusal::out_of_angle:
      return "out_of_angle";
    case Refusal::obstructed:
      return "obstructed";
    case Refusal::too_many_missiles:
      return "too_many_missiles";
    case Refusal::forbidden:
      return "forbidden";
    case Refusal::stale:
      return "stale";
    case Refusal::no_lock:
      return "no_lock";
    case Refusal::empty:
      return "empty";
    case Refusal::not_carried:
      return "not_carried";
  }
  return {};
}

constexpr std::string_view spelling(EventType type) {
  switch (type) {
    case EventType::launch:
      return "launch";
    case EventType::hit:
      return "hit";
    case EventType::expired:
      return "expired";
    case EventType::blocked:
      return "blocked";
    case EventType::detonated:
      return "detonated";
    case EventType::left_view:
      return "left_view";
    case EventType::spawned:
      return "spawned";
    case EventType::destroyed:
      return "destroyed";
    case EventType::won:
      return "won";
    case EventType::draw:
      return "draw";
    case EventType::split:
      return "split";
    case EventType::intercepted:
      return "intercepted";
    case EventType::decoyed:
      return "decoyed";
  }
  return {};
}

constexpr std::string_view spelling(Rejection rejection) {
  switch (rejection) {
    case Rejection::none:
      return "none";
    case Rejection::bad_label:
      return "bad_label";
    case Rejection::too_large:
      return "too_large";
    case Rejection::too_many_messages:
      return "too_many_messages";
    case Rejection::bad_value:
      return "bad_value";
    case Rejection::too_many_properties:
      return "too_many_properties";
    case Rejection::no_ship:
      return "no_ship";
    case Rejection::unsupported:
      return "unsupported";
  }
  return {};
}

constexpr std::string_view spelling(Audience audience) {
  switch (audience) {
    case Audience::all:
      return "all";
    case Audience::team:
      return "team";
    case Audience::owner:
      return "owner";
  }
  return {};
}

constexpr std::string_view spelling(Law law) {
  switch (law) {
    case Law::slerp:
      return "slerp";
    case Law::pursuit:
      return "pursuit";
    case Law::lead:
      return "lead";
    case Law::proportional:
      return "proportional";
  }
  return {};
}

constexpr std::string_view spelling(OnTargetLost action) {
  switch (action) {
    case OnTargetLost::coast:
      return "coast";
    case OnTargetLost::hover:
      return "hover";
    case OnTargetLost::retarget:
      return "retarget";
    case OnTargetLost::detonate:
      return "detonate";
  }
  return {};
}

/// How many enumerators there are. They must run from 0 without a gap.
template <typename Enum>
constexpr std::size_t kEnumCount = [] {
  std::size_t count = 0;
  while (!spelling(static_cast<Enum>(count)).empty()) {
    count++;
  }
  return count;
}();

/// Whether the event is the end of its missile's flight. One that leaves the view flies on.
constexpr bool ends_missile(EventType type) {
  switch (type) {
    case EventType::hit:
    case EventType::expired:
    case EventType::blocked:
    case EventType::detonated:
    case EventType::split:
    case EventType::intercepted:
      return true;
    case EventType::launch:
    case EventType::decoyed:
    case EventType::left_view:
    case EventType::spawned:
    case EventType::destroyed:
    case EventType::won:
    case EventType::draw:
      break;
  }
  return false;
}

/// Whether the client hears no more of the event's missile.
constexpr bool removes_missile(EventType type) {
  return ends_missile(type) || type == EventType::left_view;
}

}  // namespace homing
