#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "arena/arena.hpp"
#include "replication/id_set.hpp"

namespace homing {

/// All missiles at one tick, by place, target and owner. It is built once for a room, so that
/// choosing a client's missiles costs only as much as that client is sent.
class MissileIndex {
 public:
  /// A missile's bit in ids(), counted through the words. Entries rise with ids.
  using Entry = std::uint32_t;

  /// One bit for each entry.
  class Marks {
   public:
    [[nodiscard]] bool has(Entry entry) const {
      return (words[entry / IdSet::kWordBits] >> entry % IdSet::kWordBits & 1U) != 0;
    }
    void add(Entry entry) {
      words[entry / IdSet::kWordBits] |= std::uint64_t{1} << entry % IdSet::kWordBits;
    }

    std::vector<std::uint64_t> words;
  };

  /// The little that a choice reads of most missiles, side by side for one cell.
  struct Spot {
    glm::vec3 position{0};
    Slot target = Slot::none;
    Entry entry = 0;
    ShipId owner = ShipId::none;
  };

  void build(const Arena& arena, float arena_size);

  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] const IdSet& ids() const { return ids_; }

  /// By rising id.
  [[nodiscard]] std::span<const Missile> missiles() const { return missiles_; }

  /// For the missile at `position` in missiles().
  [[nodiscard]] const Spot& spot_at(std::size_t position) const { return spots_[position]; }

  /// In missiles(). For a bit that no missile has, that of the next one.
  [[nodiscard]] std::size_t position_of(Entry entry) const;

  [[nodiscard]] MissileId id_of(Entry entry) const {
    return ids_.words()[entry / IdSet::kWordBits].id_at(static_cast<int>(entry % IdSet::kWordBits));
  }

  /// Replaces `marks` with those of `some`.
  void mark(const IdSet& some, Marks& marks) const;

  /// Of `some`, which must all be here.
  [[nodiscard]] std::uint32_t checksum_of(const IdSet& some) const;

  // Positions in missiles(), the newest first.
  [[nodiscard]] std::span<const std::uint32_t> chasing(Slot target) const;
  [[nodiscard]] std::span<const std::uint32_t> fired_by(ShipId owner) const;

  /// Calls `visit(std::span<const Spot>)` for the cells round `centre`, nearest shell first, until
  /// it has covered `radius` or `visit` returns false.
  template <typename Visit>
  void visit_outward(glm::vec3 centre, float radius, Visit visit) const;

 private:
  static constexpr int kCells = 16;  ///< Along each edge. The outer ones reach to infinity.

  /// An item for each missile, sorted into numbered groups.
  template <typename Item>
  class Groups {
   public:
    template <typename GroupOf, typename ItemAt>
    void build(std::size_t groups, std::span<const Missile> missiles, GroupOf group_of,
               ItemAt item_at);

    [[nodiscard]] std::span<const Item> operator[](std::size_t group) const {
      if (group + 1 >= starts_.size()) {
        return {};
      }
      return std::span(items_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
    }

   private:
    std::vector<std::uint32_t> starts_;
    std::vector<Item> items_;
    std::vector<std::uint32_t> group_by_position_;
  };

  void number_missiles();
  [[nodiscard]] glm::ivec3 cell_of(glm::vec3 position) const;
  [[nodiscard]] bool is_within(glm::ivec3 cell, glm::vec3 centre, float radius) const;
  static std::size_t number_of(glm::ivec3 cell) {
    return (cell.z * kCells + cell.y) * kCells + cell.x;
  }
  [[nodiscard]] std::size_t owner_group(ShipId owner) const;

  /// Calls `visit(place in ids().words(), bits)` for each word of `some` that is here.
  template <typename Visit>
  void for_each_word(const IdSet& some, Visit visit) const;

  Tick tick_{-1};
  float cell_size_ = 1;
  std::vector<Missile> missiles_;
  IdSet ids_;
  std::vector<Spot> spots_;                     ///< By position.
  std::vector<std::uint32_t> first_positions_;  ///< By word of `ids_`.
  std::vector<ShipId> owners_;
  Groups<Spot> by_cell_;
  Groups<std::uint32_t> by_target_;
  Groups<std::uint32_t> by_owner_;

  /// Of all the missiles before each position. Empty until it is needed.
  mutable std::vector<std::uint32_t> checksums_before_;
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
          if (x < low.x || x > high.x) {
            continue;
          }
          const std::span<const Spot> spots = by_cell_[number_of({x, y, z})];
          if (!spots.empty() && is_within({x, y, z}, centre, radius) && !visit(spots)) {
            return;
          }
        }
      }
    }
  }
}

}  // namespace homing
