#include "replication/missile_index.hpp"

#include <glm/common.hpp>
#include <numeric>

namespace homing {

template <typename GroupOf>
void MissileIndex::Groups::build(std::size_t groups, std::span<const Missile> missiles,
                                 GroupOf group_of) {
  starts_.assign(groups + 1, 0);
  group_by_entry_.clear();
  for (const Missile& missile : missiles) {
    group_by_entry_.push_back(static_cast<std::uint32_t>(group_of(missile)));
    starts_[group_by_entry_.back()]++;
  }

  // Each group is filled from its end, which leaves `starts_` at its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(missiles.size());
  for (Entry entry = 0; entry < missiles.size(); entry++) {
    entries_[--starts_[group_by_entry_[entry]]] = entry;
  }
}

std::span<const MissileIndex::Entry> MissileIndex::Groups::operator[](std::size_t group) const {
  if (group + 1 >= starts_.size()) {
    return {};
  }
  return std::span(entries_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
}

void MissileIndex::Marks::add(Entry entry, std::uint8_t bit) {
  bits_.resize(std::max<std::size_t>(bits_.size(), entry + 1));
  if (bits_[entry] == 0) {
    touched_.push_back(entry);
  }
  bits_[entry] |= bit;
}

void MissileIndex::Marks::reset() {
  for (const Entry entry : touched_) {
    bits_[entry] = 0;
  }
  touched_.clear();
}

void MissileIndex::build(const Arena& arena, float arena_size) {
  tick_ = arena.tick();
  cell_size_ = arena_size / kCells;
  arena.missiles().list(missiles_);

  std::size_t slots = 0;
  owners_.clear();
  for (const Ship& ship : arena.ships()) {
    slots = std::max(slots, index_of(ship.slot) + 1);
    if (ship.entry.is_player) {
      owners_.push_back(ship.entry.id);
    }
  }

  by_cell_.build(kCells * kCells * kCells, missiles_,
                 [&](const Missile& missile) { return number_of(cell_of(missile.pose.position)); });
  by_target_.build(slots + 1, missiles_,
                   [](const Missile& missile) { return index_of(missile.target) + 1; });
  by_owner_.build(owners_.size() + 1, missiles_,
                  [&](const Missile& missile) { return owner_group(missile.owner); });
}

std::span<const MissileIndex::Entry> MissileIndex::chasing(Slot target) const {
  return target == Slot::none ? std::span<const Entry>() : by_target_[index_of(target) + 1];
}

std::span<const MissileIndex::Entry> MissileIndex::fired_by(ShipId owner) const {
  const std::size_t group = owner_group(owner);
  return group == owners_.size() ? std::span<const Entry>() : by_owner_[group];
}

// Only players ask for their missiles, so everyone else's share the last group.
std::size_t MissileIndex::owner_group(ShipId owner) const {
  const auto found = std::ranges::lower_bound(owners_, owner);
  return found != owners_.end() && *found == owner ? found - owners_.begin() : owners_.size();
}

glm::ivec3 MissileIndex::cell_of(glm::vec3 position) const {
  return {glm::clamp(position / cell_size_ + kCells / 2.0F, 0.0F, kCells - 1.0F)};
}

}  // namespace homing
