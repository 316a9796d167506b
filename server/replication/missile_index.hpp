#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "arena/arena.hpp"

namespace homing {

/// All missiles at one tick, by place, target and owner. It is built once for a room, so that
/// choosing a client's missiles costs only as much as that client is sent.
class MissileIndex {
 public:
  /// A position in missiles().
  using Entry = std::uint32_t;

  /// Scratch bits for each entry, lent to one choice at a time. They are cleared at the cost of
  /// those that were set.
  class Marks {
   public:
    void add(Entry entry, std::uint8_t bit);
    [[nodiscard]] bool has(Entry entry, std::uint8_t bit) const {
      return entry < bits_.size() && (bits_[entry] & bit) != 0;
    }
    [[nodiscard]] std::span<const Entry> touched() const { return touched_; }
    void reset();

   private:
    std::vector<std::uint8_t> bits_;
    std::vector<Entry> touched_;
  };

  void build(const Arena& arena, float arena_size);

  [[nodiscard]] Tick tick() const { return tick_; }

  [[nodiscard]] Marks& marks() const { return marks_; }

  /// By rising id.
  [[nodiscard]] std::span<const Missile> missiles() const { return missiles_; }
  [[nodiscard]] std::span<const Entry> chasing(Slot target) const;
  [[nodiscard]] std::span<const Entry> fired_by(ShipId owner) const;

  /// Calls `visit(Entry)` for the cells round `centre`, nearest shell first, until it has covered
  /// `radius` or `visit` returns false.
  template <typename Visit>
  void visit_outward(glm::vec3 centre, float radius, Visit visit) const;

 private:
  static constexpr int kCells = 16;  ///< Along each edge. The outer ones reach to infinity.

  /// Entries sorted into numbered groups.
  class Groups {
   public:
    template <typename GroupOf>
    void build(std::size_t groups, std::span<const Missile> missiles, GroupOf group_of);
    [[nodiscard]] std::span<const Entry> operator[](std::size_t group) const;

   private:
    std::vector<Entry> starts_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> group_by_entry_;
  };

  [[nodiscard]] glm::ivec3 cell_of(glm::vec3 position) const;
  static std::size_t number_of(glm::ivec3 cell) {
    return (cell.z * kCells + cell.y) * kCells + cell.x;
  }
  [[nodiscard]] std::size_t owner_group(ShipId owner) const;

  Tick tick_{-1};
  float cell_size_ = 1;
  std::vector<Missile> missiles_;
  std::vector<ShipId> owners_;
  Groups by_cell_;
  Groups by_target_;
  Groups by_owner_;
  mutable Marks marks_;
};

template <typename Visit>
void MissileIndex::visit_outward(glm::vec3 centre, float radius, Visit visit) const {
  const glm::ivec3 home = cell_of(centre);
  const glm::ivec3 low = cell_of(centre - radius);
  const glm::ivec3 high = cell_of(centre + radius);

  for (int shell = 0; shell < kCells; shell++) {
    for (int z = std::max(home.z - shell, low.z); z <= std::min(home.z + shell, high.z); z++) {
      for (int y = std::max(home.y - shell, low.y); y <= std::min(home.y + shell, high.y); y++) {
        // Away from the shell's faces, a row crosses it only at its two ends.
        const bool on_face = std::abs(z - home.z) == shell || std::abs(y - home.y) == shell;
        for (int x = home.x - shell; x <= home.x + shell; x += on_face ? 1 : 2 * shell) {
          if (x >= low.x && x <= high.x &&
              !std::ranges::all_of(by_cell_[number_of({x, y, z})], visit)) {
            return;
          }
        }
      }
    }
  }
}

}  // namespace homing
