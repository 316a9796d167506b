#include "motion/stages.hpp"

#include <algorithm>
#include <vector>

#include "motion/missile.hpp"

namespace homing {
namespace {

/// `first` and the stages after it, up to the end or to the first that would come twice.
std::vector<const WeaponSpec*> chain_from(const RoomSpec& room, const WeaponSpec& first) {
  std::vector<const WeaponSpec*> chain{&first};
  while (const std::optional<WeaponIndex> next = next_weapon(room.weapons, *chain.back())) {
    if (std::ranges::count(chain, &room.weapons[*next]) > 0) {
      break;
    }
    chain.push_back(&room.weapons[*next]);
  }
  return chain;
}

std::int64_t family_ticks(std::span<const WeaponSpec* const> chain, int tick_rate) {
  std::int64_t ticks = 0;
  for (const WeaponSpec* stage : chain) {
    ticks += split_age(*stage, tick_rate).value_or(lifetime_ticks(*stage, tick_rate));
  }
  return ticks;
}

}  // namespace

std::optional<WeaponIndex> next_weapon(std::span<const WeaponSpec> weapons,
                                       const WeaponSpec& weapon) {
  if (weapon.next.weapon.empty()) {
    return std::nullopt;
  }
  const auto found = std::ranges::find(weapons, weapon.next.weapon, &WeaponSpec::name);
  return found != weapons.end() ? std::optional(static_cast<WeaponIndex>(found - weapons.begin()))
                                : std::nullopt;
}

std::optional<int> split_age(const WeaponSpec& weapon, int tick_rate) {
  const NextStage& next = weapon.next;
  if (next.weapon.empty() || (next.after_seconds == 0 && next.within > 0)) {
    return std::nullopt;
  }
  const int lifetime = lifetime_ticks(weapon, tick_rate);
  const int age =
      next.after_seconds > 0 ? std::max(nearest_ticks(next.after_seconds, tick_rate), 1) : lifetime;
  return age <= lifetime ? std::optional(age) : std::nullopt;
}

std::int64_t longest_family_ticks(const RoomSpec& room) {
  std::int64_t longest = 0;
  for (const WeaponSpec& weapon : room.weapons) {
    longest = std::max(longest, family_ticks(chain_from(room, weapon), room.tick_rate));
  }
  return longest;
}

std::string fault_in_stages(const RoomSpec& room, const WeaponSpec& weapon) {
  if (weapon.next == NextStage{}) {
    return {};
  }
  if (!next_weapon(room.weapons, weapon)) {
    return "must name one of the weapons";
  }

  const std::vector<const WeaponSpec*> chain = chain_from(room, weapon);
  if (next_weapon(room.weapons, *chain.back())) {
    std::string path;
    for (const WeaponSpec* stage : chain) {
      path += stage->name + " > ";
    }
    return "makes a cycle, which would never end: " + path + chain.back()->next.weapon;
  }

  std::int64_t missiles = weapon.salvo;
  for (const WeaponSpec* stage : std::span(chain).first(chain.size() - 1)) {
    missiles *= stage->next.count;
    if (missiles > kMaxMissilesPerShot) {
      return "turns one shot into more than " + std::to_string(kMaxMissilesPerShot) + " missiles";
    }
  }
  if (family_ticks(chain, room.tick_rate) > std::int64_t{kMaxFamilySeconds} * room.tick_rate) {
    return "keeps one shot flying for more than " + std::to_string(kMaxFamilySeconds) + " s";
  }
  if (weapon.next.within == 0 && !split_age(weapon, room.tick_rate)) {
    return "never happens, since its after_seconds is past the weapon's lifetime";
  }
  return {};
}

}  // namespace homing
