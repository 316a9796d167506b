#include "arena/decoys.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

namespace homing {
namespace {

/// From 0 up to 1. It follows from the two ids, so the arena needs no dice in its state.
float roll_for(MissileId seeker, MissileId flare) {
  std::uint64_t bits =
      static_cast<std::uint64_t>(seeker) * 0x9E3779B97F4A7C15U + static_cast<std::uint64_t>(flare);
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return static_cast<float>(static_cast<std::int32_t>(bits >> 40U)) * 0x1p-24F;
}

}  // namespace

void Decoys::add(std::span<const Launch> launches) {
  for (const Launch& launch : launches) {
    const WeaponSpec& weapon = room_.weapons[launch.weapon];
    const Ship* owner = weapon.decoy_range > 0 ? fleet_.find(launch.owner) : nullptr;
    if (owner == nullptr || owner->slot == Slot::none) {
      continue;
    }
    flares_.resize(std::max(flares_.size(), index_of(owner->slot) + 1));
    flares_[index_of(owner->slot)].push_back(
        {launch.id, to_metres(launch.origin) + to_metres(launch.muzzle), &weapon});
    owners_.push_back(owner->slot);
  }
}

void Decoys::draw_off(const Swarm& missiles, std::vector<Retarget>& taken) {
  if (owners_.empty()) {
    return;
  }

  // Most ticks with a flare have only one, so this range rules out nearly every missile.
  const auto least = static_cast<std::uint32_t>(std::ranges::min(owners_));
  const auto range = static_cast<std::uint32_t>(std::ranges::max(owners_)) - least;

  for (std::size_t weapon = 0; weapon < missiles.weapon_count(); ++weapon) {
    const MissileRows rows = missiles.rows(static_cast<WeaponIndex>(weapon));
    const auto may_chase_an_owner = [&](std::size_t row) {
      return static_cast<std::uint32_t>(rows.targets[row]) - least <= range;
    };
    for_each_row_if(rows.size, may_chase_an_owner, [&](std::size_t row) {
      for (const Flare& flare : flares_[rows.targets[row]]) {
        const glm::vec3 apart = rows.position(row) - flare.position;
        if (glm::dot(apart, apart) <= flare.weapon->decoy_range * flare.weapon->decoy_range &&
            roll_for(rows.ids[row], flare.id) < flare.weapon->decoy_chance) {
          taken.push_back({.id = rows.ids[row], .target_missile = flare.id});
          break;
        }
      }
    });
  }

  for (const Slot owner : owners_) {
    flares_[index_of(owner)].clear();
  }
  owners_.clear();
}

}  // namespace homing
