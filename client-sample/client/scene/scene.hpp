#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "client/replica/event_queue.hpp"
#include "client/replica/roster_book.hpp"
#include "client/replica/world_source.hpp"
#include "client/scene/arrivals.hpp"
#include "client/scene/missile_clocks.hpp"
#include "client/scene/slewed_clock.hpp"
#include "client/scene/smoother.hpp"
#include "wire/handshake.hpp"

namespace homing {

/// Turns what the server has said into the world to draw. It lasts through a resume.
class Scene {
 public:
  using SnapshotListener = std::function<void(const World&)>;

  /// `stats` must outlive it.
  Scene(const Welcome& welcome, bool predicts, ClientStats& stats, Time now);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  [[nodiscard]] const RoomSpec& room() const { return room_; }
  [[nodiscard]] WorldSource& source() { return *source_; }
  [[nodiscard]] const WorldSource& source() const { return *source_; }
  [[nodiscard]] RosterBook& roster() { return roster_; }
  [[nodiscard]] const RosterBook& roster() const { return roster_; }

  // What arrives.
  void add_event(const Event& event);
  void add_own_state(Tick tick, const fb::OwnShip& state);
  void add_shot_news(const ShotNews& news, Tick tick);

  /// Call after each Update's contents. `has_gaps` says that some parcel before it is missing.
  void finish_update(Tick tick, bool has_gaps, Time now);

  /// Runs the predicted clock, `lead` ahead of what is arriving, and flies the local ship to it.
  void predict(Time now, Duration lead, Stick stick);
  [[nodiscard]] bool is_predicting() const { return predicted_clock_.is_running(); }
  [[nodiscard]] const OwnShip& own_ship() const { return own_ship_; }

  /// Shows the shot at once if it can, and returns the command to send for it.
  fb::Shot fire(ShotId shot, WeaponIndex weapon, glm::vec3 aim, ShipId target, Time now);

  const World& sample(Time now, const SnapshotListener& listener);

 private:
  struct AcceptedShot {
    MissileId first_missile = MissileId::none;
    int missiles = 0;
    ShotId shot = ShotId::none;
    Tick tick{};
  };

  [[nodiscard]] bool is_being_drawn(Time now) const;
  Smoother::Frame advance_render_clock(Time now);
  void pass_snapshot_ticks(const SnapshotListener& listener);
  void release_events(Tick tick, bool has_listener);
  void label_own_missiles();
  void draw_ahead(const Smoother::Frame& frame, const World* base);
  void place_events_on_ships();

  RoomSpec room_;
  std::int64_t interval_;
  ShipId own_id_;
  bool predicts_;
  ClientStats& stats_;

  EventQueue events_;
  std::unique_ptr<WorldSource> source_;
  RosterBook roster_;
  std::deque<AcceptedShot> accepted_;  ///< By missile id.
  Tick gapless_tick_{};

  Arrivals arrivals_;
  Tick newest_snapshot_{};
  SlewedClock render_clock_;
  SlewedClock predicted_clock_;
  Time sampled_at_;

  Obstacles obstacles_;
  OwnShip own_ship_;
  MissileClocks missile_clocks_;
  Smoother smoother_;
  std::vector<std::pair<MissileId, MissileId>> renamed_;

  glm::vec3 own_drawn_at_{0};
  World snapshot_;
  World world_;
};

}  // namespace homing
