#include "settings/free_space.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "motion/solid.hpp"

namespace homing {
namespace {

constexpr std::array<glm::dvec3, 8> kCorners{{{-1, -1, -1},
                                              {1, -1, -1},
                                              {-1, 1, -1},
                                              {1, 1, -1},
                                              {-1, -1, 1},
                                              {1, -1, 1},
                                              {-1, 1, 1},
                                              {1, 1, 1}}};

/// Cuts a cube into eighths until each lies in one solid, or one has a free middle.
class CoverProof {
 public:
  /// A place is covered if it is nearer than `margin` to a solid.
  explicit CoverProof(double margin) : margin_(margin) {}

  /// Whether all of the cube that reaches `half` from `centre` is covered.
  bool covers(const std::vector<const Solid*>& solids, glm::dvec3 centre, double half) {
    tests_left_ -= std::ssize(solids);
    if (tests_left_ < 0 || half < kSmallestHalf) {
      return false;
    }

    std::vector<const Solid*> near;
    bool covers_centre = false;
    for (const Solid* solid : solids) {
      const double gap = solid->surface(centre).distance - margin_;
      if (gap < 0 && holds(*solid, centre, half)) {
        return true;
      }
      covers_centre = covers_centre || gap < 0;
      if (gap < half * std::sqrt(3.0)) {
        near.push_back(solid);
      }
    }
    return covers_centre && std::ranges::all_of(kCorners, [&](glm::dvec3 corner) {
             return covers(near, centre + corner * (half / 2), half / 2);
           });
  }

 private:
  static constexpr double kSmallestHalf = 1e-4;

  /// A solid is convex, so it holds a cube if it holds its corners.
  [[nodiscard]] bool holds(const Solid& solid, glm::dvec3 centre, double half) const {
    return std::ranges::all_of(kCorners, [&](glm::dvec3 corner) {
      return solid.surface(centre + corner * half).distance < margin_;
    });
  }

  double margin_;
  std::int64_t tests_left_ = 4'000'000;
};

}  // namespace

bool has_no_free_space(const Level& level, float ship_radius) {
  std::vector<Solid> solids(level.spheres.begin(), level.spheres.end());
  for (const Box& box : level.boxes) {
    solids.emplace_back(box);
  }
  std::vector<const Solid*> all(solids.size());
  std::ranges::transform(solids, all.begin(), [](const Solid& solid) { return &solid; });

  // A little smaller, since a ship may touch what it rests on.
  return CoverProof(0.99 * ship_radius).covers(all, glm::dvec3(0), level.size / 2 - ship_radius);
}

}  // namespace homing
