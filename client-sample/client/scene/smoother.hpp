#pragma once

#include <vector>

#include "client/replica/roster_book.hpp"
#include "client/scene/missile_clocks.hpp"

namespace homing {

/// The last step of a frame. It remembers what was drawn, so that a correction becomes a glide and
/// a missile does not fly through its target while the server's word is on its way.
///
/// Nearly all missiles simply fly on, so it remembers only those that it has moved or hidden, and
/// those that have clocks of their own.
class Smoother {
 public:
  struct Frame {
    double seconds = 0;         ///< Of real time since the last frame.
    double render_seconds = 0;  ///< Of the render clock.
    TickTime render = 0;
    Tick settled{};  ///< Every hit up to this tick is known.
  };

  /// Both must outlive it.
  Smoother(const RoomSpec& room, const RosterBook& roster);

  /// The next frame is drawn as it is.
  void forget();
  void rename(MissileId from, MissileId to);

  /// Any of the last frame's `missiles` may be off its course in the next.
  void expect_correction(std::span<const MissileView> missiles);

  /// So may those that `ends` name, by rising id: an end is where the server says that it is.
  void expect_ends(std::span<const MissileView> missiles, std::span<const Event> ends);

  void smooth_ships(const Frame& frame, World& world);
  void smooth_missiles(const Frame& frame, std::span<const MissileClocks::Ahead> ahead,
                       World& world);

 private:
  struct DrawnMissile {
    MissileId id = MissileId::none;
    glm::vec3 position{0};
    float opacity = 1;
    TickTime hidden_until = 0;
  };

  /// A ship in this frame, as something to hit.
  struct Hull {
    ShipId id = ShipId::none;
    glm::vec3 position{0};
    float reach = 0;  ///< Its radius, the widest weapon's, and how far it moved.
    glm::vec3 was{0};
    const RosterEntry* entry = nullptr;  ///< Null if it cannot be hit.
  };

  void remember(std::span<const MissileView> missiles);
  [[nodiscard]] bool was_drawn(const MissileView& missile, const Frame& frame) const;
  void smooth(MissileView& missile, TickTime time, DrawnMissile& drawn, const Frame& frame,
              const World& world);
  const Hull& hull_of(ShipId ship, const Frame& frame, const World& world);
  [[nodiscard]] Hull find_hull(ShipId ship, const Frame& frame, const World& world) const;
  bool is_near_target(const MissileView& missile, const Frame& frame, const World& world);
  [[nodiscard]] bool touches(const MissileView& missile, TickTime time, glm::vec3 was,
                             const Hull& hull) const;
  [[nodiscard]] bool passes_through(const MissileView& missile, const RosterEntry& ship,
                                    TickTime time) const;

  const RoomSpec& room_;
  const RosterBook& roster_;
  float widest_weapon_ = 0;
  std::vector<ShipView> ships_;
  std::vector<DrawnMissile> missiles_;
  bool others_flew_on_ = false;  ///< Those not in `missiles_` were drawn on their courses.

  // Scratch space.
  std::vector<DrawnMissile> next_missiles_;
  std::vector<MissileView> ending_;
  std::vector<Hull> hulls_;  ///< The latest looked up, by the low bits of their ids.
};

}  // namespace homing
