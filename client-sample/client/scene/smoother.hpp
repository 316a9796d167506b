#pragma once

#include <vector>

#include "client/replica/roster_book.hpp"
#include "client/scene/missile_clocks.hpp"

namespace homing {

/// The last step of a frame. It remembers what was drawn, so that a correction becomes a glide and
/// a missile does not fly through its target while the server's word is on its way.
class Smoother {
 public:
  struct Frame {
    double seconds = 0;         ///< Of real time since the last frame.
    double render_seconds = 0;  ///< Of the render clock.
    TickTime render = 0;
    Tick settled{};  ///< Every hit up to this tick is known.
  };

  /// `room` must outlive it.
  explicit Smoother(const RoomSpec& room) : room_(room) {}

  /// The next frame is drawn as it is.
  void forget();
  void rename(MissileId from, MissileId to);

  void smooth_ships(const Frame& frame, World& world);
  void smooth_missiles(const Frame& frame, std::span<const MissileClocks::Ahead> ahead,
                       const RosterBook& roster, World& world);

 private:
  struct DrawnMissile {
    MissileId id = MissileId::none;
    glm::vec3 position{0};
    float opacity = 1;
    TickTime hidden_until = 0;
  };

  [[nodiscard]] bool passes_through(const MissileView& missile, const RosterEntry& ship,
                                    TickTime time, const RosterBook& roster) const;
  [[nodiscard]] bool touches_target(const MissileView& missile, TickTime time, glm::vec3 was,
                                    const Frame& frame, const RosterBook& roster,
                                    const World& world) const;

  const RoomSpec& room_;
  std::vector<ShipView> ships_;
  std::vector<DrawnMissile> missiles_;
  std::vector<DrawnMissile> next_missiles_;
};

}  // namespace homing
