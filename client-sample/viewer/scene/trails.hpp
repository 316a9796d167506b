#pragma once

#include <array>
#include <vector>

#include "viewer/scene/painter.hpp"

namespace homing::viewer {

/// The paths that missiles have just flown. A trail outlives its missile, and fades.
class Trails {
 public:
  void update(const Frame& frame);
  void draw(Painter& painter, const Frame& frame) const;

  [[nodiscard]] std::size_t size() const { return flying_.size() + fading_.size(); }

 private:
  /// All trails take a point at the same moments, the beats.
  static constexpr int kBeatsKept = 32;
  static constexpr double kBeatsPerSecond = 18;

  using Path = std::array<glm::vec3, kBeatsKept>;  ///< Indexed by beat, as a ring.

  struct Trail {
    MissileId missile = MissileId::none;
    ShotId shot = ShotId::none;
    std::int64_t first_beat = 0;
    double head_beat = 0;  ///< When the missile was at `head`.
    glm::vec3 head{0};
    float speed = 0;
    float opacity = 1;
    std::uint32_t path = 0;  ///< Its place in `paths_`.
    WeaponIndex weapon = 0;
    bool concerns_player = false;
    bool taken = false;  ///< From `previous_`, by a missile that still flies.
  };

  static Trail take(Trail& trail);
  Trail inherit_or_start(const MissileView& missile);
  void extend(Trail& trail, const MissileView& missile);
  void draw_trail(Painter& painter, const RoomSpec& room, const Trail& trail) const;

  double beat_ = 0;
  std::vector<Trail> flying_;  ///< By rising missile id, like the world's missiles.
  std::vector<Trail> previous_;
  std::vector<Trail> fading_;
  std::vector<Path> paths_;
  std::vector<std::uint32_t>
      free_paths_;  ///< A heap, lowest first: the low places make long trails.
};

}  // namespace homing::viewer
