#pragma once

#include <bitset>
#include <new>
#include <optional>
#include <span>
#include <vector>

#include "motion/guidance.hpp"

namespace homing {

/// The missiles of one weapon, as a column for each field, by rising id. Ids rise with time, so
/// launches append, the oldest expire from the front, and a missile is found by binary search.
/// Removing one only marks its row, until enough are marked to be worth closing the gaps.
class MissileBatch {
 public:
  MissileBatch(const WeaponSpec& weapon, WeaponIndex index, int tick_rate);

  /// Adds those of `missiles` that are this weapon's. Their ids must rise, and be new here.
  void merge(std::span<const Missile> missiles);

  void lose_targets(const std::bitset<kMaxSlots>& slots, std::vector<MissileId>& orphans);
  bool retarget(MissileId id, Slot target);
  std::optional<Missile> remove(MissileId id);
  void expire(Tick tick, std::vector<Missile>& expired);
  void clear();

  /// Flies tile number `tile`, whose earlier positions are kept in `from`.
  FlownRows fly(std::size_t tile, Tick tick, const Targets& targets, TileVectors& from);

  [[nodiscard]] std::size_t tiles() const {
    return size_ == 0 ? 0 : (end_ - first_aligned() + kTileRows - 1) / kTileRows;
  }
  [[nodiscard]] std::optional<Missile> find(MissileId id) const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] MissileRows rows() const { return rows(first_aligned(), end_); }

 private:
  /// A vector load that straddles two cache lines costs twice as much.
  template <typename T>
  struct CacheLineAllocator {
    using value_type = T;
    static constexpr std::align_val_t kAlignment{64};

    CacheLineAllocator() = default;
    template <typename Other>
    explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

    T* allocate(std::size_t n) { return static_cast<T*>(operator new(n * sizeof(T), kAlignment)); }
    void deallocate(T* values, std::size_t /*n*/) { operator delete(values, kAlignment); }
    bool operator==(const CacheLineAllocator&) const = default;
  };

  template <typename T>
  using Column = std::vector<T, CacheLineAllocator<T>>;

  template <typename Visit>
  void for_each_column(Visit visit);

  [[nodiscard]] std::size_t first_aligned() const { return first_ / kRowPadding * kRowPadding; }
  [[nodiscard]] MissileRows rows(std::size_t begin, std::size_t end) const;
  [[nodiscard]] std::optional<std::size_t> row_of(MissileId id) const;

  void resize(std::size_t rows);
  void write(std::size_t row, const Missile& missile);
  void move_rows(std::size_t begin, std::size_t end, std::size_t to);
  void mark_removed(std::size_t row);
  void tidy();
  void compact();

  Guidance guidance_;
  WeaponIndex weapon_;
  int lifetime_ticks_;

  // Rows outside [first_, end_) are marked removed.
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  std::size_t size_ = 0;
  bool launches_rise_ = true;  ///< Always so on a server, but a client believes the network.

  Column<float> x_, y_, z_, qx_, qy_, qz_, qw_;
  Column<std::int32_t> targets_;
  Column<std::uint32_t> launched_low_;
  Column<Tick> launched_;
  Column<MissileId> ids_;
  Column<ShipId> owners_;
  Column<std::optional<TeamIndex>> teams_;
};

}  // namespace homing
