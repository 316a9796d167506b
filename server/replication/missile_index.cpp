#include "replication/missile_index.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>

#include "compact/bits.hpp"

namespace homing {

template <typename Item>
template <typename GroupOf, typename ItemAt>
void MissileIndex::Groups<Item>::build(std::size_t groups, std::span<const Missile> missiles,
                                       GroupOf group_of, ItemAt item_at) {
  starts_.assign(groups + 1, 0);
  group_by_position_.resize(missiles.size());
  for (std::size_t position = 0; position < missiles.size(); position++) {
    group_by_position_[position] = static_cast<std::uint32_t>(group_of(missiles[position]));
    starts_[group_by_position_[position]]++;
  }

  // Each group is filled from its end, which leaves `starts_` at its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  items_.resize(missiles.size());
  for (std::uint32_t position = 0; position < missiles.size(); position++) {
    items_[--starts_[group_by_position_[position]]] = item_at(position);
  }
}

void MissileIndex::build(const Arena& arena, float arena_size) {
  tick_ = arena.tick();
  cell_size_ = arena_size / kCells;
  arena.missiles().list(missiles_);
  number_missiles();
  checksums_before_.clear();

  std::size_t slots = 0;
  owners_.clear();
  for (const Ship& ship : arena.ships()) {
    slots = std::max(slots, index_of(ship.slot) + 1);
    if (ship.entry.is_player) {
      owners_.push_back(ship.entry.id);
    }
  }

  by_cell_.build(
      kCells * kCells * kCells, missiles_,
      [&](const Missile& missile) { return number_of(cell_of(missile.pose.position)); },
      [&](std::size_t position) { return spot_at(position); });
  by_target_.build(
      slots + 1, missiles_, [](const Missile& missile) { return index_of(missile.target) + 1; },
      std::identity());

  // A salvo's missiles follow each other, so most need no search.
  std::pair last(ShipId::none, owners_.size());
  const auto group_of_owner = [&](const Missile& missile) {
    last =
        missile.owner == last.first ? last : std::pair(missile.owner, owner_group(missile.owner));
    return last.second;
  };
  by_owner_.build(owners_.size() + 1, missiles_, group_of_owner, std::identity());
}

void MissileIndex::number_missiles() {
  ids_.clear();
  first_positions_.clear();
  spots_.resize(missiles_.size());
  for (std::uint32_t position = 0; position < missiles_.size(); position++) {
    ids_.insert(missiles_[position].id);
    if (first_positions_.size() < ids_.words().size()) {
      first_positions_.push_back(position);
    }
    const Missile& missile = missiles_[position];
    const auto entry =
        static_cast<Entry>((first_positions_.size() - 1) * IdSet::kWordBits +
                           static_cast<std::uint64_t>(missile.id) % IdSet::kWordBits);
    spots_[position] = {missile.pose.position, missile.target, entry, missile.owner};
  }
}

std::size_t MissileIndex::position_of(Entry entry) const {
  const std::size_t word = entry / IdSet::kWordBits;
  return first_positions_[word] +
         std::popcount(
             low_bits(ids_.words()[word].bits, static_cast<int>(entry % IdSet::kWordBits)));
}

template <typename Visit>
void MissileIndex::for_each_word(const IdSet& some, Visit visit) const {
  const std::span<const IdSet::Word> all = ids_.words();
  std::size_t place = 0;
  for (const IdSet::Word& word : some.words()) {
    while (place < all.size() && all[place].number < word.number) {
      place++;
    }
    if (place < all.size() && all[place].number == word.number) {
      visit(place, word.bits & all[place].bits);
    }
  }
}

void MissileIndex::mark(const IdSet& some, Marks& marks) const {
  marks.words.assign(ids_.words().size(), 0);
  for_each_word(some, [&](std::size_t place, std::uint64_t bits) { marks.words[place] = bits; });
}

// Checksums add up, so that of a run of missiles is the difference of two running sums.
std::uint32_t MissileIndex::checksum_of(const IdSet& some) const {
  if (checksums_before_.empty()) {
    checksums_before_.push_back(0);
    for (const Missile& missile : missiles_) {
      checksums_before_.push_back(checksums_before_.back() + checksum(missile));
    }
  }

  std::uint32_t sum = 0;
  for_each_word(some, [&](std::size_t place, std::uint64_t bits) {
    while (bits != 0) {
      const int lowest = std::countr_zero(bits);
      const std::size_t first = position_of(static_cast<Entry>(place * IdSet::kWordBits + lowest));
      sum += checksums_before_[first + std::countr_one(bits >> lowest)] - checksums_before_[first];
      bits &= bits + (std::uint64_t{1} << lowest);  // The carry clears the run.
    }
  });
  return sum;
}

std::span<const std::uint32_t> MissileIndex::chasing(Slot target) const {
  return target == Slot::none ? std::span<const std::uint32_t>() : by_target_[index_of(target) + 1];
}

std::span<const std::uint32_t> MissileIndex::fired_by(ShipId owner) const {
  const std::size_t group = owner_group(owner);
  return group == owners_.size() ? std::span<const std::uint32_t>() : by_owner_[group];
}

// Only players ask for their missiles, so everyone else's share the last group.
std::size_t MissileIndex::owner_group(ShipId owner) const {
  const auto found = std::ranges::lower_bound(owners_, owner);
  return found != owners_.end() && *found == owner ? found - owners_.begin() : owners_.size();
}

glm::ivec3 MissileIndex::cell_of(glm::vec3 position) const {
  return {glm::clamp(position / cell_size_ + kCells / 2.0F, 0.0F, kCells - 1.0F)};
}

bool MissileIndex::is_within(glm::ivec3 cell, glm::vec3 centre, float radius) const {
  // What lies beyond the grid is kept in its outer cells, so the centre is brought inside too.
  const glm::vec3 inside = glm::clamp(centre / cell_size_ + kCells / 2.0F, 0.0F, float{kCells});
  const glm::vec3 gap =
      (glm::clamp(inside, glm::vec3(cell), glm::vec3(cell + 1)) - inside) * cell_size_;
  return glm::dot(gap, gap) <= radius * radius;
}

}  // namespace homing
