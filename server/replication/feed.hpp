#pragma once

#include "replication/broadcast.hpp"
#include "replication/outbox.hpp"
#include "replication/roster_feed.hpp"

namespace homing {

/// Decides what one client is told of its room at each snapshot tick.
///
/// A client starts with an empty View, which fills as fast as its budget allows, threats first.
/// Once it has everything, and for as long as its budget carries the whole room, it shares the
/// room's Broadcast. The two say the same things in the same way, so the client never notices.
class Feed {
 public:
  /// `view_radius` is 0 for the whole room.
  Feed(ShipId ship, bool compact, float view_radius)
      : ship_(ship), compact_(compact), view_radius_(view_radius) {}

  /// The next post() tells the client everything afresh.
  void restart() { mode_ = Mode::starting; }
  [[nodiscard]] bool is_starting() const { return mode_ == Mode::starting; }

  /// The tick of the first block since the last restart.
  [[nodiscard]] Tick started() const { return started_; }

  /// Posts the interval's news. Returns the plain snapshot to send, if any, which stays valid until
  /// the next snapshot tick.
  const PlainSnapshot* post(Broadcast& broadcast, double bytes_per_second, Outbox& outbox);

 private:
  enum class Mode : std::uint8_t { starting, view, whole };

  /// A byte rate in terms of ships and missiles.
  struct Plan {
    Capacity capacity;
    Allowance allowance;
    double whole_room_share = 0;  ///< Of the budget, that the whole room would take.
  };

  [[nodiscard]] Plan plan_compact(Broadcast& broadcast, double payload, double backlog) const;
  [[nodiscard]] Plan plan_plain(Broadcast& broadcast, double payload, double backlog) const;
  [[nodiscard]] Viewpoint viewpoint(const Arena& arena) const;

  void post_view_block(Broadcast& broadcast, bool restarts, Outbox& outbox);
  void post_view_events(Broadcast& broadcast, Outbox& outbox);
  void fill_view_snapshot(const Broadcast& broadcast);
  void prepare_next(Broadcast& broadcast, const Plan& plan);

  ShipId ship_;
  bool compact_;
  float view_radius_;
  Mode mode_ = Mode::starting;
  Tick started_{};
  RosterFeed roster_;
  View view_;
  PlainSnapshot snapshot_;
};

}  // namespace homing
