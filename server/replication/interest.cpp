#include "replication/interest.hpp"

#include <glm/geometric.hpp>

namespace homing {
namespace {

/// What is in view already counts as this much nearer, so that the view's edge does not flicker.
constexpr float kHysteresis = 1.15F;

constexpr std::size_t kShipsPerRotated = 4;
constexpr std::size_t kMissilesPerRotated = 8;
constexpr std::size_t kLooksPerRotated = 64;

}  // namespace

bool SlotSet::insert(Slot slot, std::size_t limit) {
  if (slot == Slot::none || contains(slot)) {
    return true;
  }
  if (size_ >= limit) {
    return false;
  }
  members_.resize(std::max(members_.size(), index_of(slot) + 1));
  members_[index_of(slot)] = true;
  size_++;
  return true;
}

void SlotSet::erase(Slot slot) {
  if (contains(slot)) {
    members_[index_of(slot)] = false;
    size_--;
  }
}

void SlotSet::clear() {
  members_.clear();
  size_ = 0;
}

/// The working state of one choice.
class Interest::Chooser {
 public:
  using Entry = MissileIndex::Entry;

  Chooser(Interest& interest, const MissileIndex& index, const Viewpoint& viewpoint,
          const Capacity& capacity, std::span<const MissileId> known, Choice& choice)
      : interest_(interest),
        index_(index),
        viewpoint_(viewpoint),
        capacity_(capacity),
        choice_(choice),
        marks_(index.marks()) {
    choice_.ships.clear();
    choice_.near_ships.clear();
    choice_.kept.clear();
    choice_.newcomers.clear();
    mark_known(known);
  }

  Chooser(const Chooser&) = delete;
  Chooser& operator=(const Chooser&) = delete;
  ~Chooser() { marks_.reset(); }

  void rank_ships(const Arena& arena, const SlotSet& known) {
    auto& ranked = interest_.ships_by_distance_;
    ranked.clear();
    for (const Ship& ship : arena.ships()) {
      const float distance = distance_to(to_metres(ship.point), known.contains(ship.slot));
      if (ship.slot != Slot::none && distance <= viewpoint_.radius) {
        ranked.emplace_back(distance, ship.slot);
      }
    }
    std::ranges::sort(ranked);
    choice_.ships.insert(viewpoint_.slot);
  }

  void rotate_ships(bool rotates) {
    const auto& ranked = interest_.ships_by_distance_;
    if (ranked.size() <= capacity_.ships) {
      return;
    }
    const std::size_t rotated = std::max<std::size_t>(capacity_.ships / kShipsPerRotated, 1);
    std::size_t& turn = interest_.ship_turn_;
    turn = rotates ? interest_.next_ship_turn_ : turn;

    // Turns go by slot, since ranks change as ships move.
    auto& by_turn = interest_.ships_by_turn_;
    by_turn.clear();
    for (const auto& [distance, slot] : ranked) {
      by_turn.push_back((index_of(slot) + kMaxSlots - turn) % kMaxSlots);
    }
    std::ranges::sort(by_turn);
    for (std::size_t i = 0; i < rotated; i++) {
      const std::size_t slot = (by_turn[i] + turn) % kMaxSlots;
      choice_.ships.insert(static_cast<Slot>(slot));
      interest_.next_ship_turn_ = (slot + 1) % kMaxSlots;
    }
  }

  void take_near_ships(std::size_t limit) {
    choice_.near_ships.clear();
    for (const auto& [distance, slot] : interest_.ships_by_distance_) {
      if (choice_.ships.insert(slot, limit)) {
        choice_.near_ships.push_back(slot);
      }
    }
  }

  void take_threats() {
    auto& ranked = interest_.threats_by_distance_;
    ranked.clear();
    for (const Entry entry : index_.chasing(viewpoint_.slot)) {
      ranked.emplace_back(distance_to(entry), entry);
    }
    std::ranges::sort(ranked);
    for (const auto& [distance, entry] : ranked) {
      take(entry, Share::ordinary);
    }
  }

  void take_own_missiles() {
    for (const Entry entry : index_.fired_by(viewpoint_.ship)) {
      take(entry, Share::ordinary);
    }
  }

  void take_near_missiles() {
    index_.visit_outward(viewpoint_.position, viewpoint_.radius * kHysteresis, [&](Entry entry) {
      if (distance_to(entry) <= viewpoint_.radius) {
        take(entry, Share::ordinary);
      }
      return has_space(Share::ordinary, false);
    });
  }

  /// From the newest missile down to the oldest, and round again.
  void rotate_missiles(bool rotates) {
    const std::span<const Missile> all = index_.missiles();
    MissileId& turn = interest_.missile_turn_;
    turn = rotates ? interest_.next_missile_turn_ : turn;

    std::size_t entry = std::ranges::lower_bound(all, turn, {}, &Missile::id) - all.begin();
    const std::size_t rotated = rotating_share(std::min(capacity_.missiles, capacity_.newcomers));
    std::size_t looks = std::min(all.size(), rotated * kLooksPerRotated);
    for (; looks > 0 && has_space(Share::rotating, false); looks--) {
      entry = (entry == 0 ? all.size() : entry) - 1;
      if (is_of_interest(static_cast<Entry>(entry))) {
        take(static_cast<Entry>(entry), Share::rotating);
      }
      interest_.next_missile_turn_ = all[entry].id;
    }
  }

  /// A missile that the client has may cost nothing more, so it stays if there is space.
  void keep_the_rest() {
    // By number, since taking a missile may touch the one that it chases.
    for (std::size_t touched = 0; touched < marks_.touched().size(); ++touched) {
      if (const Entry entry = marks_.touched()[touched]; is_of_interest(entry)) {
        take(entry, Share::rotating);
      }
    }
    std::ranges::sort(choice_.kept);
  }

 private:
  enum class Share : std::uint8_t { ordinary, rotating };
  static constexpr std::uint8_t kKnown = 1;
  static constexpr std::uint8_t kTaken = 2;

  static std::size_t rotating_share(std::size_t places) {
    return std::max<std::size_t>(places / kMissilesPerRotated, 1);
  }

  void mark_known(std::span<const MissileId> known) {
    const std::span<const Missile> all = index_.missiles();
    auto next = all.begin();
    for (const MissileId id : known) {
      if (next != all.end() && next->id != id) {
        next = std::ranges::lower_bound(next, all.end(), id, {}, &Missile::id);
      }
      if (next != all.end() && next->id == id) {
        marks_.add(static_cast<Entry>(next++ - all.begin()), kKnown);
      }
    }
  }

  [[nodiscard]] float distance_to(glm::vec3 position, bool known) const {
    return glm::distance(position, viewpoint_.position) / (known ? kHysteresis : 1);
  }

  [[nodiscard]] float distance_to(Entry entry) const {
    return distance_to(index_.missiles()[entry].pose.position, marks_.has(entry, kKnown));
  }

  [[nodiscard]] bool is_of_interest(Entry entry) const {
    const Missile& missile = index_.missiles()[entry];
    return (missile.target == viewpoint_.slot && missile.target != Slot::none) ||
           missile.owner == viewpoint_.ship || distance_to(entry) <= viewpoint_.radius;
  }

  [[nodiscard]] bool has_space(Share share, bool known) const {
    const auto fits = [&](std::size_t taken, std::size_t places) {
      return taken + (share == Share::rotating ? 0 : rotating_share(places)) < places;
    };
    return fits(choice_.kept.size() + choice_.newcomers.size(), capacity_.missiles) &&
           (known || fits(choice_.newcomers.size(), capacity_.newcomers));
  }

  // A missile comes with its target, ship or missile, without which the client could not fly it.
  void take(Entry entry, Share share) {
    const Missile& missile = index_.missiles()[entry];
    const bool known = marks_.has(entry, kKnown);
    if (!marks_.has(entry, kTaken) && has_space(share, known) &&
        choice_.ships.insert(missile.target, capacity_.ships)) {
      std::optional<Entry> next = entry;
      while (next && !marks_.has(*next, kTaken)) {
        next = take_and_find_chased(*next);
      }
    }
  }

  std::optional<Entry> take_and_find_chased(Entry entry) {
    const std::span<const Missile> all = index_.missiles();
    const Missile& missile = all[entry];
    choice_.ships.insert(missile.target);
    marks_.add(entry, kTaken);
    (marks_.has(entry, kKnown) ? choice_.kept : choice_.newcomers).push_back(missile.id);
    if (missile.target_missile == MissileId::none) {
      return std::nullopt;
    }
    const auto chased = std::ranges::lower_bound(all, missile.target_missile, {}, &Missile::id);
    return chased != all.end() && chased->id == missile.target_missile
               ? std::optional(static_cast<Entry>(chased - all.begin()))
               : std::nullopt;
  }

  Interest& interest_;
  const MissileIndex& index_;
  const Viewpoint& viewpoint_;
  const Capacity& capacity_;
  Choice& choice_;
  MissileIndex::Marks& marks_;
};

void Interest::choose(const Arena& arena, const MissileIndex& index, const Viewpoint& viewpoint,
                      const Capacity& capacity, const SlotSet& ships,
                      std::span<const MissileId> missiles, bool rotates, Choice& choice) {
  Chooser chooser(*this, index, viewpoint, capacity, missiles, choice);
  chooser.rank_ships(arena, ships);
  chooser.rotate_ships(rotates);
  chooser.take_near_ships(capacity.ships * 2 / 3);
  chooser.take_threats();
  chooser.take_own_missiles();
  chooser.take_near_ships(capacity.ships);
  chooser.take_near_missiles();
  chooser.rotate_missiles(rotates);
  chooser.keep_the_rest();
}

}  // namespace homing
