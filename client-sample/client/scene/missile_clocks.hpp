#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "client/replica/by_id.hpp"
#include "client/scene/own_ship.hpp"
#include "homing/client_types.hpp"
#include "motion/missile_stepper.hpp"

namespace homing {

/// The missile itself, unless it is a child of one.
inline MissileId fired_missile_of(const MissileView& missile) {
  return missile.ancestor != MissileId::none ? missile.ancestor : missile.id;
}

/// The two clocks of one frame, and what is known at the first.
struct FrameClocks {
  TickTime render = 0;
  TickTime predicted = 0;
  double render_step = 0;  ///< Ticks since the last frame.

  /// The server's last word. It needs only the missiles that chase the player or have clocks.
  const World* base = nullptr;
  std::span<const RosterEntry> roster{};
  std::span<const MissilePlace> places{};  ///< Of any of the world's missiles, by rising id.
};

/// Gives missiles that leave or chase the local ship clocks of their own.
///
/// The local ship is drawn ahead of the server and everything else behind it. A missile must leave
/// its owner on the owner's clock and arrive on its target's. So the player's own missiles start on
/// the predicted clock and ease back, and those that chase the player ease forward. Each frame they
/// are flown ahead from the render clock's state, which is never touched.
///
/// Children go on with their parent's clock, and a missile that chases another eases to that one's.
class MissileClocks {
 public:
  /// Past this many, shots are still sent but no longer shown early.
  static constexpr std::size_t kMaxPredicted = 4096;

  /// A missile that is ahead of the render clock.
  struct Ahead : MissilePlace {
    TickTime time = 0;
  };

  /// Both must outlive it.
  MissileClocks(const RoomSpec& room, ShipId own_id, const Obstacles& obstacles);

  /// Shows a shot before the server has heard of it. `missile` has no id yet.
  void predict(ShotId shot, const MissileView& missile, double lead);

  /// Names an accepted shot's missiles, or withdraws a refused one's. Appends each change of id.
  void on_answer(const ShotNews& news, std::vector<std::pair<MissileId, MissileId>>& renamed);
  void on_shot_end(ShotId shot, Tick tick);

  /// Replaces `ids` with the missiles that have clocks but are not among `missiles`.
  void list_missing(std::span<const MissileView> missiles, std::vector<MissileId>& ids) const;

  /// For a frame with no world to fly from, whose events apply() will not see.
  void forget();

  /// Moves and adds missiles in `world`, whose ships are as they will be drawn.
  void apply(const FrameClocks& clocks, const OwnShip& own_ship, World& world);

  /// As of the last apply(), by id.
  [[nodiscard]] std::span<const Ahead> ahead() const { return ahead_; }

 private:
  static constexpr TickTime kNever = std::numeric_limits<TickTime>::infinity();

  /// How a missile is closing on its target.
  struct Approach {
    bool is_near = false;
    float farthest = 0;          ///< That it has been from its target, since it came near.
    double ticks_left = kNever;  ///< Until it arrives or expires, at a guess.
  };

  struct Timed {
    MissileId id = MissileId::none;
    double lead = 0;  ///< Ticks ahead of the render clock.
    Approach approach{};

    /// What it is flown from: the server's state if the render clock has reached that, or our own.
    MissileView base;
    Tick base_tick{};
    bool is_local = false;
    int salvo_index = 0;
    std::optional<Tick> shot_ended;

    MissileView* shown = nullptr;  ///< In this frame's world, if the server's missile is there.
    Slot target = Slot::none;      ///< In the world's ships, and after them in chased_missiles_.
    Pose before;                   ///< At the ticks on either side of its own time.
    Pose after;
    float speed = 0;            ///< With `after`.
    TickTime ends_at = kNever;  ///< When it is expected to strike an obstacle or expire.
  };

  /// When a Timed needs attention as the missiles are flown ahead. These are read in every tick of
  /// that, so they are kept apart from the rest.
  struct Stops {
    Tick start{};
    Tick before{};  ///< The last before its own time.
    bool is_local = false;
  };

  /// What a missile that has split leaves to its children.
  struct Bequest {
    MissileId fired = MissileId::none;
    Tick tick{};
    double lead = 0;
    Approach approach;
  };

  void hide_unnamed(World& world);
  void note_splits(const World& world);
  void adopt_children(const World& world);
  void follow(const FrameClocks& clocks, glm::vec3 own_velocity, World& world);
  [[nodiscard]] bool is_over(const Timed& local, const FrameClocks& clocks,
                             const World& world) const;
  void ease(Timed& timed, const FrameClocks& clocks, glm::vec3 own_velocity) const;
  [[nodiscard]] double rate_of_easing_back(const Timed& timed, const FrameClocks& clocks,
                                           glm::vec3 own_velocity) const;
  void fly_ahead(const FrameClocks& clocks, const OwnShip& own_ship, const World& world);
  void place_targets(Tick tick, const FrameClocks& clocks, const OwnShip& own_ship,
                     const World& world, Targets& targets) const;
  void note_blocked(Tick tick, const FlownRows& rows);
  void note_expired(Tick tick, const FrameClocks& clocks);
  void note_poses(Tick tick, const FrameClocks& clocks);
  MissileView draw(Timed& timed, const FrameClocks& clocks, const OwnShip& own_ship,
                   const World& world) const;
  Slot place_of_target(const MissileView& missile, const World& world);
  [[nodiscard]] ShipView ship_at(const ShipView& drawn, TickTime time, const FrameClocks& clocks,
                                 const OwnShip& own_ship) const;

  const RoomSpec& room_;
  ShipId own_id_;
  const Obstacles& obstacles_;
  MissileId next_predicted_ = kFirstPredictedMissile;
  std::vector<Timed> timed_;  ///< By id.
  std::vector<Ahead> ahead_;

  /// Own missiles that ended while some shot awaited its answer, and so may yet get a name.
  std::vector<MissileId> ended_unnamed_;

  std::vector<Bequest> bequests_;
  MissileId newest_drawn_ = MissileId::none;

  std::vector<Timed> followed_;
  std::vector<Stops> stops_;  ///< In the order of `timed_`.
  std::vector<MissileView> unshown_;
  std::vector<Slot> chased_;
  std::vector<MissileView> chased_missiles_;
  std::vector<RowContact> blocked_;
  MissileStepper stepper_;
};

}  // namespace homing
