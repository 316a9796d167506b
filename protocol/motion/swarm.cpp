#include "motion/swarm.hpp"

#include <algorithm>
#include <limits>

#include "motion/simd.hpp"

namespace homing {
namespace {

constexpr std::size_t kMostBatches = std::numeric_limits<WeaponIndex>::max() + 1;

}  // namespace

Swarm::Swarm(std::span<const WeaponSpec> weapons, int tick_rate) {
#ifndef __wasm__
  apply_simd_environment();
#endif
  batches_.reserve(weapons.size());
  for (std::size_t index = 0; index < std::min(weapons.size(), kMostBatches); ++index) {
    batches_.emplace_back(weapons[index], static_cast<WeaponIndex>(index), tick_rate);
  }
}

void Swarm::add(const Missile& missile) {
  remove(missile.id);
  batches_[missile.weapon].merge({&missile, 1});
}

void Swarm::add(std::span<const Missile> missiles) {
  if (std::ranges::adjacent_find(missiles, std::greater_equal{}, &Missile::id) != missiles.end()) {
    for (const Missile& missile : missiles) {
      add(missile);
    }
    return;
  }
  for (MissileBatch& batch : batches_) {
    for (std::size_t index = 0; index < missiles.size() && batch.size() > 0; ++index) {
      batch.remove(missiles[index].id);
    }
    batch.merge(missiles);
  }
}

void Swarm::lose_targets(std::span<const Slot> slots, std::vector<MissileId>& orphans) {
  if (slots.empty()) {
    return;
  }
  std::bitset<kMaxSlots> lost;
  for (const Slot slot : slots) {
    if (index_of(slot) < kMaxSlots) {
      lost.set(index_of(slot));
    }
  }

  const std::size_t earlier = orphans.size();
  for (MissileBatch& batch : batches_) {
    batch.lose_targets(lost, orphans);
  }
  std::ranges::sort(std::span(orphans).subspan(earlier));
}

void Swarm::sight_missiles(Tick tick, std::vector<MissileId>& orphans) {
  const std::size_t earlier = orphans.size();
  for (MissileBatch& batch : batches_) {
    batch.sight_missiles(batches_, tick, orphans);
  }
  if (orphans.size() > earlier) {
    std::ranges::sort(orphans);
  }
}

void Swarm::retarget(MissileId id, Slot target, MissileId target_missile) {
  for (MissileBatch& batch : batches_) {
    if (batch.retarget(id, target, target_missile)) {
      return;
    }
  }
}

void Swarm::fly(Tick tick, const Targets& targets) {
  fly(tick, targets, [](const FlownRows& /*rows*/) {});
}

std::optional<Missile> Swarm::remove(MissileId id) {
  for (MissileBatch& batch : batches_) {
    if (auto missile = batch.remove(id)) {
      return missile;
    }
  }
  return std::nullopt;
}

void Swarm::expire(Tick tick, std::vector<Missile>& expired) {
  const std::size_t earlier = expired.size();
  for (MissileBatch& batch : batches_) {
    if (batch.size() > 0) {
      batch.expire(tick, expired);
    }
  }
  const auto added = std::span(expired).subspan(earlier);
  if (!std::ranges::is_sorted(added, {}, &Missile::id)) {
    std::ranges::sort(added, {}, &Missile::id);
  }
}

void Swarm::clear() {
  for (MissileBatch& batch : batches_) {
    batch.clear();
  }
}

std::optional<Missile> Swarm::find(MissileId id) const {
  for (const MissileBatch& batch : batches_) {
    if (auto missile = batch.find(id)) {
      return missile;
    }
  }
  return std::nullopt;
}

std::size_t Swarm::size() const {
  std::size_t total = 0;
  for (const MissileBatch& batch : batches_) {
    total += batch.size();
  }
  return total;
}

void Swarm::list(std::vector<Missile>& missiles) const {
  missiles.resize(size());

  // Merges each batch into those before it, from the back, which needs no second buffer.
  std::size_t listed = 0;
  for (const MissileBatch& batch : batches_) {
    const MissileRows rows = batch.rows();
    std::size_t unmoved = listed;
    listed += batch.size();
    std::size_t place = listed;
    for (std::size_t row = rows.size; row-- > 0;) {
      if (rows.removed(row)) {
        continue;
      }
      while (unmoved > 0 && missiles[unmoved - 1].id > rows.ids[row]) {
        missiles[--place] = missiles[--unmoved];
      }
      missiles[--place] = rows.at(row);
    }
  }
}

std::uint32_t Swarm::checksum() const {
  std::uint32_t sum = 0;
  for (const MissileBatch& batch : batches_) {
    sum += homing::checksum(batch.rows());
  }
  return sum;
}

}  // namespace homing
