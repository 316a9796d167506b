#include "replication/interest.hpp"

#include <glm/geometric.hpp>

namespace homing {
namespace {

/// What is in view already counts as this much nearer, so that the view's edge does not flicker.
constexpr float kHysteresis = 1.15F;

constexpr std::size_t kShipsPerRotated = 4;
constexpr std::size_t kMissilesPerRotated = 8;
constexpr std::size_t kLooksPerRotated = 64;

// What these cost, beside one look at a missile.
constexpr std::size_t kLooksPerSought = 3;
constexpr std::size_t kLooksPerSorted = 12;
constexpr std::size_t kLooksPerNewcomer = 50;  ///< With finding, encoding and sending it.

/// Once a view has all the ships that fit, most missiles chase some other. The search then ends
/// after this many looks for each newcomer that it could take.
constexpr std::size_t kLooksPerPlace = 16;

template <typename Item>
void sort_least(std::vector<Item>& items, std::size_t count) {
  const auto end = items.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(items, end);
  std::sort(items.begin(), end);
}

}  // namespace

/// The working state of one choice.
class Interest::Chooser {
 public:
  using Entry = MissileIndex::Entry;
  using Spot = MissileIndex::Spot;

  Chooser(Interest& interest, const MissileIndex& index, const Viewpoint& viewpoint,
          const Capacity& capacity, const IdSet& known, ChoiceScratch& scratch, Choice& choice)
      : interest_(interest),
        index_(index),
        viewpoint_(viewpoint),
        capacity_(capacity),
        scratch_(scratch),
        choice_(choice) {
    choice_.ships.clear();
    choice_.evictions.clear();
    choice_.newcomers.clear();
    choice_.looks = index.ids().words().size();
    index.mark(known, scratch_.known);
    index.mark({}, scratch_.taken);
  }

  void rank_ships(const Arena& arena, const SlotSet& known) {
    auto& ranked = scratch_.ships_by_distance;
    ranked.clear();
    for (const Ship& ship : arena.ships()) {
      const float squared = squared_distance_to(to_metres(ship.point), known.contains(ship.slot));
      if (ship.slot != Slot::none && squared <= squared_radius_) {
        ranked.emplace_back(squared, ship.slot);
      }
    }
    choice_.ships.insert(viewpoint_.slot);
    choice_.looks += arena.ships().size() + ranked.size();

    // The order matters only if some may be left out.
    if (ranked.size() > capacity_.ships_before_missiles()) {
      sort_least(ranked, ships_to_rank());
      choice_.looks += ships_to_rank() * kLooksPerSorted;
    }
  }

  void rotate_ships(bool rotates) {
    const auto& ranked = scratch_.ships_by_distance;
    if (ranked.size() <= capacity_.ships) {
      return;
    }
    const std::size_t rotated = std::max<std::size_t>(capacity_.ships / kShipsPerRotated, 1);
    std::size_t& turn = interest_.ship_turn_;
    turn = rotates ? interest_.next_ship_turn_ : turn;

    // Turns go by slot, since ranks change as ships move.
    auto& by_turn = scratch_.ships_by_turn;
    by_turn.clear();
    for (const auto& [distance, slot] : ranked) {
      by_turn.push_back((index_of(slot) + kMaxSlots - turn) % kMaxSlots);
    }
    sort_least(by_turn, rotated);
    for (std::size_t i = 0; i < rotated; i++) {
      const std::size_t slot = (by_turn[i] + turn) % kMaxSlots;
      choice_.ships.insert(static_cast<Slot>(slot));
      interest_.next_ship_turn_ = (slot + 1) % kMaxSlots;
    }
  }

  void take_near_ships(std::size_t limit) {
    for (const auto& [distance, slot] :
         std::span(scratch_.ships_by_distance).first(ships_to_rank())) {
      choice_.ships.insert(slot, limit);
    }
  }

  void take_threats() {
    auto& ranked = scratch_.threats_by_distance;
    ranked.clear();
    for (const std::uint32_t position : index_.chasing(viewpoint_.slot)) {
      ranked.emplace_back(squared_distance_to(index_.spot_at(position)), position);
    }
    std::ranges::sort(ranked);
    for (const auto& [distance, position] : ranked) {
      take(index_.spot_at(position), Share::ordinary);
    }
    choice_.looks += ranked.size() * kLooksPerSorted;
  }

  void take_own_missiles() {
    for (const std::uint32_t position : index_.fired_by(viewpoint_.ship)) {
      take(index_.spot_at(position), Share::ordinary);
    }
  }

  void take_near_missiles() {
    const std::size_t enough_looks = choice_.looks + capacity_.newcomers * kLooksPerPlace;
    const auto take_cell = [&](std::span<const Spot> spots) {
      choice_.looks += spots.size();
      for (const Spot& spot : spots) {
        if (squared_distance_to(spot) <= squared_radius_) {
          take(spot, Share::ordinary);
        }
      }
      return has_space(Share::ordinary, false) &&
             (choice_.ships.size() < capacity_.ships || choice_.looks < enough_looks);
    };
    index_.visit_outward(viewpoint_.position, viewpoint_.radius * kHysteresis, take_cell);
  }

  /// From the newest missile down to the oldest, and round again.
  void rotate_missiles(bool rotates) {
    // With space to spare, all that is of interest has been taken.
    if (has_space(Share::ordinary, false) && choice_.ships.size() < capacity_.ships) {
      return;
    }
    const std::span<const Missile> all = index_.missiles();
    MissileId& turn = interest_.missile_turn_;
    turn = rotates ? interest_.next_missile_turn_ : turn;

    std::size_t position = std::ranges::lower_bound(all, turn, {}, &Missile::id) - all.begin();
    const std::size_t rotated = rotating_share(std::min(capacity_.missiles, capacity_.newcomers));
    std::size_t looks = std::min(all.size(), rotated * kLooksPerRotated);
    for (; looks > 0 && has_space(Share::rotating, false); looks--) {
      position = (position == 0 ? all.size() : position) - 1;
      take_if_of_interest(position);
      interest_.next_missile_turn_ = all[position].id;
    }
  }

  /// A missile that the client has may cost nothing more, so it stays if there is space.
  void keep_the_rest() {
    for_each_known_and_not_taken(
        [&](Entry entry) { take_if_of_interest(index_.position_of(entry)); });
    for_each_known_and_not_taken(
        [&](Entry entry) { choice_.evictions.insert(index_.id_of(entry)); });
    choice_.looks += taken_ + choice_.newcomers.size() * kLooksPerNewcomer;
  }

 private:
  enum class Share : std::uint8_t { ordinary, rotating };

  [[nodiscard]] std::size_t ships_to_rank() const {
    return std::min(scratch_.ships_by_distance.size(), capacity_.ships);
  }

  static std::size_t rotating_share(std::size_t places) {
    return std::max<std::size_t>(places / kMissilesPerRotated, 1);
  }

  template <typename Visit>
  void for_each_known_and_not_taken(Visit visit) const {
    for (std::size_t word = 0; word < scratch_.known.words.size(); ++word) {
      auto bits = scratch_.known.words[word] & ~scratch_.taken.words[word];
      for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<Entry>(word * IdSet::kWordBits + std::countr_zero(bits)));
      }
    }
  }

  [[nodiscard]] float squared_distance_to(glm::vec3 position, bool known) const {
    const glm::vec3 line = position - viewpoint_.position;
    return glm::dot(line, line) * (known ? 1 / (kHysteresis * kHysteresis) : 1);
  }

  [[nodiscard]] float squared_distance_to(const Spot& spot) const {
    return squared_distance_to(spot.position, scratch_.known.has(spot.entry));
  }

  [[nodiscard]] bool has_space(Share share, bool known) const {
    const auto fits = [&](std::size_t taken, std::size_t places) {
      return taken + (share == Share::rotating ? 0 : rotating_share(places)) < places;
    };
    return fits(taken_, capacity_.missiles) &&
           (known || fits(choice_.newcomers.size(), capacity_.newcomers));
  }

  void take_if_of_interest(std::size_t position) {
    const Spot& spot = index_.spot_at(position);
    choice_.looks += kLooksPerSought;
    if ((spot.target == viewpoint_.slot && spot.target != Slot::none) ||
        spot.owner == viewpoint_.ship || squared_distance_to(spot) <= squared_radius_) {
      take(spot, Share::rotating);
    }
  }

  // A missile comes with its target, ship or missile, without which the client could not fly it.
  void take(const Spot& spot, Share share) {
    if (scratch_.taken.has(spot.entry) || !has_space(share, scratch_.known.has(spot.entry)) ||
        !choice_.ships.insert(spot.target, capacity_.ships)) {
      return;
    }
    note_taken(spot.entry);
    for (auto next = chased_by(spot); next && !scratch_.taken.has(next->entry);
         next = chased_by(*next)) {
      choice_.ships.insert(next->target);
      note_taken(next->entry);
    }
  }

  void note_taken(Entry entry) {
    scratch_.taken.add(entry);
    taken_++;
    if (!scratch_.known.has(entry)) {
      choice_.newcomers.push_back(index_.id_of(entry));
    }
  }

  [[nodiscard]] std::optional<Spot> chased_by(const Spot& spot) const {
    const std::span<const Missile> all = index_.missiles();
    const MissileId id = spot.target == Slot::none
                             ? all[index_.position_of(spot.entry)].target_missile
                             : MissileId::none;
    if (id == MissileId::none) {
      return std::nullopt;
    }
    const auto chased = std::ranges::lower_bound(all, id, {}, &Missile::id);
    return chased != all.end() && chased->id == id
               ? std::optional(index_.spot_at(chased - all.begin()))
               : std::nullopt;
  }

  Interest& interest_;
  const MissileIndex& index_;
  const Viewpoint viewpoint_;
  const Capacity capacity_;
  const float squared_radius_ = viewpoint_.radius * viewpoint_.radius;
  ChoiceScratch& scratch_;
  Choice& choice_;
  std::size_t taken_ = 0;
};

void Interest::choose(const Arena& arena, const MissileIndex& index, const Viewpoint& viewpoint,
                      const Capacity& capacity, const SlotSet& ships, const IdSet& missiles,
                      bool rotates, ChoiceScratch& scratch, Choice& choice) {
  Chooser chooser(*this, index, viewpoint, capacity, missiles, scratch, choice);
  chooser.rank_ships(arena, ships);
  chooser.rotate_ships(rotates);
  chooser.take_near_ships(capacity.ships_before_missiles());
  chooser.take_threats();
  chooser.take_own_missiles();
  chooser.take_near_ships(capacity.ships);
  chooser.take_near_missiles();
  chooser.rotate_missiles(rotates);
  chooser.keep_the_rest();
}

}  // namespace homing
