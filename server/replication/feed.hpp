#pragma once

#include "replication/encoder.hpp"
#include "replication/roster_feed.hpp"

namespace homing {

/// What a client may be sent.
struct Ration {
  double bytes_per_second = 0;
  double backlog_bytes = 0;  ///< Waiting because that rate is too low.

  /// Of the bytes that a view could take, if the server cannot afford them all.
  std::optional<double> view_share;
};

/// Decides what one client is told of its room at each snapshot tick.
///
/// A client starts with an empty View, which fills as fast as its budget allows, threats first.
/// Once it has everything, and for as long as its budget carries the whole room, it shares the
/// room's Broadcast. The two say the same things in the same way, so the client never notices.
class Feed {
 public:
  /// `view_radius` is 0 for the whole room. `packer` must outlive it.
  Feed(ShipId ship, float view_radius, ParcelPacker& packer)
      : ship_(ship), view_radius_(view_radius), packer_(packer), roster_(packer) {}

  /// Chooses the encoding. Call it before the first post(), or after restart().
  void set_versions(const Versions& versions);
  [[nodiscard]] const Versions& versions() const { return versions_; }

  /// Call it after restart().
  void set_view_radius(float view_radius) { view_radius_ = view_radius; }

  /// The next post() tells the client everything afresh.
  void restart() { mode_ = Mode::starting; }
  [[nodiscard]] bool is_starting() const { return mode_ == Mode::starting; }

  /// The tick of the first block since the last restart.
  [[nodiscard]] Tick started() const { return started_; }

  /// Posts the interval's news. Returns the plain snapshot to send, if any, which stays valid until
  /// the next snapshot tick.
  const PlainSnapshot* post(Broadcast& broadcast, const Ration& ration, ViewScratch& scratch,
                            Outbox& outbox);

 private:
  enum class Mode : std::uint8_t { starting, view, whole };

  [[nodiscard]] Viewpoint viewpoint(const Arena& arena) const;
  Plan make_plan(Broadcast& broadcast, const Ration& ration);
  void begin_view(Broadcast& broadcast);
  void prepare_next(Broadcast& broadcast, const Plan& plan, ViewScratch& scratch);
  void book_choice(Broadcast& broadcast);
  void choose_if_due(Broadcast& broadcast, const Plan& plan, ViewScratch& scratch);

  ShipId ship_;
  float view_radius_;
  ParcelPacker& packer_;
  Versions versions_;
  std::unique_ptr<Encoder> encoder_;
  Mode mode_ = Mode::starting;
  Tick started_{};
  RosterFeed roster_;
  View view_;
  std::optional<Tick> choice_due_;  ///< The turn that it has booked.
  bool owes_rotation_ = false;
  bool owes_restart_ = false;  ///< The view is empty, and the client has yet to forget its own.
};

}  // namespace homing
