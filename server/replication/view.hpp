#pragma once

#include <vector>

#include "replication/interest.hpp"
#include "replication/interval_log.hpp"

namespace homing {

/// What one interval changed for one client.
struct ViewNews {
  BlockPicks picks;
  Block block;  ///< Without its runs, launches and checksum. Ordered as a Block must be.
  IdSet ended;
};

/// Lent to one view at a time.
struct ViewScratch {
  ViewNews news;
  ChoiceScratch choice;
  std::vector<std::pair<float, std::uint32_t>> ranked;  ///< Slots or salvos, the least first.
  std::vector<std::uint8_t> bytes;                      ///< For encoding the block.
};

/// What a view may spend on new ships and missiles in one interval, in bytes.
struct Allowance {
  double bytes = 0;
  double per_ship = 0;
  double per_salvo = 0;  ///< On top of its launches.
  double per_launch = 0;
  double per_full_state = 0;
};

inline std::size_t how_many(double bytes, double bytes_each, std::size_t at_least) {
  return std::max(static_cast<std::size_t>(std::max(bytes / bytes_each, 0.0)), at_least);
}

/// The part of a room that one client has been told of, and keeps being told of. A view takes in
/// ships and missiles in any interval, and lets go of them only after a choice.
class View {
 public:
  /// The client has nothing.
  void reset();

  /// The client has everything that is there now.
  void assume_whole(const Arena& arena, const MissileIndex& index);

  /// Plans what to let go of at the start of the next interval, and what to take in after that.
  void choose(const Arena& arena, const MissileIndex& index, const Viewpoint& viewpoint,
              const Capacity& capacity, bool rotates, ViewScratch& scratch);

  /// Has the next intervals take in the near ships, which costs far less than a choice.
  void look_for_ships() { looks_for_ships_ = true; }

  /// The work of the last choice, or 0 before the first.
  [[nodiscard]] std::size_t looks_of_last_choice() const { return choice_.looks; }

  /// Moves the view through the interval that `log` has just closed, and fills `scratch.news`. Its
  /// cost follows what the client is sent, and not how many missiles the view holds.
  void follow(const Arena& arena, const IntervalLog& log, const Viewpoint& viewpoint,
              const Capacity& capacity, Allowance allowance, ViewScratch& scratch);

  /// In place of follow(), if the room's own block would do for the client: it has every track, and
  /// lacks only older missiles, whose ends it ignores. False if it would not do.
  bool follow_whole_block(const IntervalLog& log, ViewScratch& scratch);

  [[nodiscard]] bool has_everything(const Arena& arena, const IntervalLog& log) const;
  [[nodiscard]] const SlotSet& ships() const { return ships_; }
  [[nodiscard]] const IdSet& missiles() const { return missiles_; }

 private:
  double take_near_ships(const IntervalLog& log, const Viewpoint& viewpoint,
                         const Capacity& capacity, const Allowance& allowance,
                         ViewScratch& scratch);
  void take_launches(const IntervalLog& log, const Viewpoint& viewpoint, const Capacity& capacity,
                     Allowance& allowance, ViewScratch& scratch);
  void take_children(const IntervalLog& log, const Capacity& capacity, Block& block);
  void find_strays(const IntervalLog& log, const Block& block);
  void follow_missiles(const IntervalLog& log, ViewNews& news);
  void take_newcomers(const Arena& arena, const Capacity& capacity, Allowance allowance,
                      Block& block);
  void mend_pursuits(const Arena& arena, double bytes_each, Block& block);
  [[nodiscard]] bool has(MissileId id) const { return missiles_.contains(id); }
  void cut_tracks(const IntervalLog& log, BlockPicks& picks);

  Interest interest_;
  Choice choice_;
  std::size_t next_newcomer_ = 0;
  bool looks_for_ships_ = false;
  double savings_ = 0;  ///< Bytes left from earlier intervals, so that a trickle adds up.

  SlotSet ships_;
  SlotSet ships_sent_;  ///< The tracks that the client has; `ships_` is what it should have.
  IdSet missiles_;
  IdSet evictions_;
  std::vector<MissileId> strays_;  ///< Those that the client flies wrongly in this interval.
  std::vector<MissileId> new_strays_;
};

}  // namespace homing
