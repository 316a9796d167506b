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
/// Removing one only marks its row, until enough are marked to be worth closing the gaps. Each
/// later removal then moves a few rows, so that no one tick has to move them all.
class MissileBatch {
 public:
  MissileBatch(const WeaponSpec& weapon, WeaponIndex index, int tick_rate);

  /// Adds those of `missiles` that are this weapon's. Their ids must rise, and be new here.
  void merge(std::span<const Missile> missiles);

  void lose_targets(const std::bitset<kMaxSlots>& slots, std::vector<MissileId>& orphans);
  bool retarget(MissileId id, Slot target, MissileId target_missile);
  std::optional<Missile> remove(MissileId id);
  void expire(Tick tick, std::vector<Missile>& expired);
  void clear();

  /// Before `tick`: looks among `batches`, by weapon, for the missiles that these chase. Appends
  /// those whose targets are gone.
  void sight_missiles(std::span<const MissileBatch> batches, Tick tick,
                      std::vector<MissileId>& orphans);

  /// Flies tile number `tile`, as fly_tile does.
  FlownRows fly(std::size_t tile, Tick tick, const Targets& targets, TileVectors& from,
                std::vector<MissileId>& blinded);

  [[nodiscard]] std::size_t tiles() const {
    return size_ == 0 ? 0 : tiles_before(end_) - tiles_in_hole();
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

  /// A column that is not kept until a missile needs it, so that other weapons do not pay for it.
  template <typename T>
  using RareColumn = std::optional<Column<T>>;

  template <typename Visit>
  void for_each_column(Visit visit);

  [[nodiscard]] std::size_t first_aligned() const { return first_ / kRowPadding * kRowPadding; }
  [[nodiscard]] std::size_t tiles_before(std::size_t row) const {
    return (row - first_aligned() + kTileRows - 1) / kTileRows;
  }
  [[nodiscard]] std::size_t tiles_in_hole() const;
  [[nodiscard]] bool is_compacting() const { return hole_end_ > 0; }
  [[nodiscard]] MissileRows rows(std::size_t begin, std::size_t end) const;
  [[nodiscard]] std::optional<std::size_t> row_of(MissileId id) const;
  [[nodiscard]] Targets::Entry heading_for(std::size_t row, Tick tick) const;
  static bool find_chased(std::span<const MissileBatch> batches, Chase& chase);

  void resize(std::size_t rows);
  void write(std::size_t row, const Missile& missile);
  void set_target(std::size_t row, Slot target, MissileId target_missile);
  void move_rows(std::size_t begin, std::size_t end, std::size_t to);
  void mark_removed(std::size_t row);
  void tidy(std::size_t removed);
  void compact(std::size_t rows);

  Guidance guidance_;
  WeaponIndex weapon_;
  int lifetime_ticks_;

  // Rows outside [first_, end_) are marked removed.
  std::size_t first_ = 0;
  std::size_t end_ = 0;
  std::size_t size_ = 0;
  bool launches_rise_ = true;  ///< Always so on a server, but a client believes the network.

  // While compacting, a hole parts the rows that have moved from those that have not. Its rows are
  // marked removed, and their ids are in no order. Otherwise both are 0.
  std::size_t hole_begin_ = 0;
  std::size_t hole_end_ = 0;

  Column<float> x_, y_, z_, qx_, qy_, qz_, qw_;
  Column<std::int32_t> targets_;
  Column<std::uint32_t> launched_low_;
  Column<Tick> launched_;
  Column<MissileId> ids_;
  Column<ShipId> owners_;
  Column<std::optional<TeamIndex>> teams_;
  RareColumn<float> speeds_;
  RareColumn<Chase> chases_;
  RareColumn<MissileId> ancestors_;
};

}  // namespace homing
