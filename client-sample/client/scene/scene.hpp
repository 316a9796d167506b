#pragma once

#include <functional>

#include "client/replica/received_world.hpp"
#include "client/scene/interpolate.hpp"
#include "client/scene/missile_clocks.hpp"
#include "client/scene/prediction.hpp"
#include "client/scene/smoother.hpp"

namespace homing {

/// What the player asked for. Any field may hold anything.
struct FireCommand {
  WeaponIndex weapon = 0;
  glm::vec3 aim{0};
  ShipId target = ShipId::none;
  MissileId target_missile = MissileId::none;
};

/// Runs the render clock, and turns what was received into the world to draw. Nothing that
/// arrives passes through it: it reads at each frame.
class Scene {
 public:
  using SnapshotListener = std::function<void(const World&)>;

  /// All must outlive it.
  Scene(ReceivedWorld& received, const Arrivals& arrivals, Prediction& prediction,
        ClientStats& stats);

  /// With `render` the game keeps the render clock. That still never runs backward, nor far from
  /// what has arrived.
  const World& sample(Time now, const SnapshotListener& listener,
                      std::optional<TickTime> render = {});

  /// Shows a shot's missiles at once, if the local ship is being drawn. The weapon's
  /// `earlier_shots` say which muzzle is next, and its missiles go to `targets` in turn.
  void predict_shot(ShotId shot, const FireCommand& command, std::span<const ShipId> targets,
                    std::uint64_t earlier_shots, Time now);

  [[nodiscard]] bool is_being_drawn(Time now) const;

  /// The newest tick that a frame, or a snapshot listener, has been shown.
  [[nodiscard]] Tick reached() const { return reached_; }

  /// The tick that the player is looking at.
  [[nodiscard]] Tick seen_tick(Time now) const;

 private:
  void take_shot_news();
  Smoother::Frame advance_render_clock(Time now, bool may_guess, std::optional<TickTime> wanted);
  void pass_snapshot_ticks(const SnapshotListener& listener);
  void release_events(Tick tick, bool has_listener);
  const World* base_of(const Bracket& bracket);
  void label_own_missiles(const Bracket& bracket);
  void draw_ahead(const Smoother::Frame& frame, const World* base);
  void place_events_on_ships();

  ReceivedWorld& received_;
  const Arrivals& arrivals_;
  Prediction& prediction_;
  ClientStats& stats_;
  const RoomSpec& room_;
  std::int64_t interval_;
  ShipId own_id_;

  SlewedClock render_clock_;
  Time sampled_at_;
  Tick reached_{};
  std::uint64_t corrections_ = 0;  ///< As of the last frame.
  Interpolator interpolator_;
  MissileClocks missile_clocks_;
  Smoother smoother_;
  std::vector<std::pair<MissileId, MissileId>> renamed_;
  glm::vec3 own_drawn_at_{0};

  std::vector<MissileId> missing_;  ///< Scratch space.
  World base_;
  World snapshot_;
  World world_;
};

}  // namespace homing
