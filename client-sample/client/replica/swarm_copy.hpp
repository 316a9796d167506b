#pragma once

#include <vector>

#include "motion/swarm.hpp"

namespace homing {

/// A swarm's missiles as they were at one tick, to be read while the swarm flies on. It is made in
/// every tick, so it leaves out the rows and columns that only flying needs.
class SwarmCopy {
 public:
  SwarmCopy() = default;
  SwarmCopy(const SwarmCopy&) = delete;
  SwarmCopy& operator=(const SwarmCopy&) = delete;

  void assign(const Swarm& swarm);

  /// For each weapon that has missiles.
  [[nodiscard]] std::span<const MissileRows> weapons() const { return weapons_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::optional<Missile> find(MissileId id) const;

 private:
  struct alignas(64) CacheLine : std::array<std::byte, 64> {};

  std::vector<MissileRows> weapons_;  ///< They point into `storage_`.
  std::vector<CacheLine> storage_;
  std::size_t size_ = 0;
};

}  // namespace homing
