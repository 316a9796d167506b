#pragma once

#include <vector>

#include "replication/interest.hpp"
#include "replication/interval_log.hpp"

namespace homing {

/// What one interval changed for one client.
struct ViewNews {
  std::vector<RunPick> runs;
  Block block;  ///< Without its runs and its checksum. Ordered as a Block must be.
  IdSet ended;
};

/// Lent to one view at a time.
struct ViewScratch {
  ViewNews news;
  ChoiceScratch choice;
  std::vector<std::uint8_t> is_launch_taken;
  std::vector<std::uint8_t> bytes;  ///< For encoding the block.
};

/// What a view may spend on new missiles in one interval, in bytes.
struct Allowance {
  double bytes = 0;
  double per_launch = 0;
  double per_full_state = 0;
};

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

  /// The work of the last choice, or 0 before the first.
  [[nodiscard]] std::size_t looks_of_last_choice() const { return choice_.looks; }

  /// Moves the view through the interval that `log` has just closed, and fills `scratch.news`. Its
  /// cost follows what the client is sent, and not how many missiles the view holds.
  void follow(const Arena& arena, const IntervalLog& log, const Viewpoint& viewpoint,
              const Capacity& capacity, Allowance allowance, ViewScratch& scratch);

  [[nodiscard]] bool has_everything(const Arena& arena, const IntervalLog& log) const;
  [[nodiscard]] const SlotSet& ships() const { return ships_; }
  [[nodiscard]] const IdSet& missiles() const { return missiles_; }

 private:
  void take_spawned_ships(const IntervalLog& log, const Viewpoint& viewpoint,
                          const Capacity& capacity);
  void take_launches(const IntervalLog& log, const Viewpoint& viewpoint, const Capacity& capacity,
                     Allowance& allowance, ViewScratch& scratch);
  void take_children(const IntervalLog& log, const Capacity& capacity, Block& block);
  void find_strays(const IntervalLog& log, const Block& block);
  void follow_missiles(const IntervalLog& log, ViewNews& news);
  void take_newcomers(const Arena& arena, const Capacity& capacity, Allowance allowance,
                      Block& block);
  void mend_pursuits(const Arena& arena, double bytes_each, Block& block);
  [[nodiscard]] bool has(MissileId id) const { return missiles_.contains(id); }
  void cut_tracks(const IntervalLog& log, ViewNews& news);

  Interest interest_;
  Choice choice_;
  std::size_t next_newcomer_ = 0;
  double savings_ = 0;  ///< Bytes left from earlier intervals, so that a trickle adds up.

  SlotSet ships_;
  SlotSet ships_sent_;  ///< The tracks that the client has; `ships_` is what it should have.
  IdSet missiles_;
  IdSet evictions_;
  std::vector<MissileId> strays_;  ///< Those that the client flies wrongly in this interval.
  std::vector<MissileId> new_strays_;
};

}  // namespace homing
