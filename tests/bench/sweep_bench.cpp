// What a query of a level's triangles costs, beside Embree on the same mesh and the same rays.

#include <algorithm>
#include <cstdio>
#include <ctime>

#include "motion/obstacles.hpp"
#include "unit/motion/embree_mesh.hpp"
#include "unit/motion/test_mesh.hpp"

namespace homing {
namespace {

constexpr float kEdge = 200;
constexpr std::size_t kRays = 200 * kTileRows;

template <typename Work>
double cpu_seconds_of(Work work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Rays of one length in any direction, from up to 20 m above the hills. Each coordinate has an
/// array of its own, as missiles' have.
class Rays {
 public:
  explicit Rays(float length) : length_(length), targets_(kTileRows) {
    SeededDraws draws(1);
    for (std::size_t ray = 0; ray < kRays; ++ray) {
      glm::vec3 from = draws.in_cube(kEdge / 2);
      from.y = hills(from.x, from.z) + draws.between(0.1F, 20);
      const glm::vec3 to = from + draws.direction() * length;
      for (int axis = 0; axis < 3; ++axis) {
        from_[axis].push_back(from[axis]);
        to_[axis].push_back(to[axis]);
      }
    }
  }

  template <typename Cast>
  [[nodiscard]] std::size_t hits_one_by_one(Cast cast) const {
    std::size_t hits = 0;
    for (std::size_t ray = 0; ray < kRays; ++ray) {
      const glm::vec3 from(from_[0][ray], from_[1][ray], from_[2][ray]);
      hits += cast(from, glm::vec3(to_[0][ray], to_[1][ray], to_[2][ray])) ? 1 : 0;
    }
    return hits;
  }

  [[nodiscard]] std::size_t hits_in_tiles(const Obstacles& obstacles) {
    std::vector<RowContact> contacts;
    for (std::size_t first = 0; first < kRays; first += kTileRows) {
      const FlownRows rows{{.size = kTileRows,
                            .x = &to_[0][first],
                            .y = &to_[1][first],
                            .z = &to_[2][first],
                            .targets = targets_.data()},
                           &from_[0][first],
                           &from_[1][first],
                           &from_[2][first],
                           length_};
      obstacles.sweep(rows, 0, contacts);
    }
    return contacts.size();
  }

 private:
  float length_;
  std::array<std::vector<float>, 3> from_;
  std::array<std::vector<float>, 3> to_;
  std::vector<std::int32_t> targets_;
};

/// The two take turns, and each is given its median.
template <typename Ours, typename Embrees>
void compare(const char* name, Ours ours, Embrees embrees) {
  constexpr std::size_t kRounds = 9;
  std::array<std::vector<double>, 2> times;
  std::array<std::size_t, 2> hits{};
  for (std::size_t round = 0; round < kRounds; ++round) {
    times[0].push_back(cpu_seconds_of([&] { hits[0] = ours(); }));
    times[1].push_back(cpu_seconds_of([&] { hits[1] = embrees(); }));
  }
  const auto nanoseconds = [&](std::size_t side) {
    std::ranges::sort(times[side]);
    return times[side][kRounds / 2] / kRays * 1e9;
  };
  std::printf("%-28s  %7.1f  %7.1f ns  %5.2f   %zu and %zu hits\n", name, nanoseconds(0),
              nanoseconds(1), nanoseconds(0) / nanoseconds(1), hits[0], hits[1]);
}

void measure(std::uint32_t cells) {
  const auto mesh = terrain(kEdge, cells, hills).pack();
  std::optional<Obstacles> ours;
  std::optional<EmbreeMesh> embree;
  const double our_build = cpu_seconds_of([&] { ours.emplace(Level{.mesh = mesh}); });
  const double embrees_build = cpu_seconds_of([&] { embree.emplace(*mesh); });

  std::printf("\n%-7zu triangles                ours  Embree %d    ratio\n", mesh->triangles.size(),
              RTC_VERSION_MAJOR);
  std::printf("%-28s  %7.0f  %7.0f ms  %5.2f\n", "building the index", our_build * 1e3,
              embrees_build * 1e3, our_build / embrees_build);

  const auto sweep = [&](glm::vec3 from, glm::vec3 to) { return ours->sweep(from, to, 0); };
  const auto cast = [&](glm::vec3 from, glm::vec3 to) { return embree->cast(from, to); };
  for (const auto& [name, length] :
       {std::pair("a missile's step of 0.2 m", 0.2F), {"a missile's step of 5 m", 5.0F}}) {
    Rays steps(length);
    compare(
        name, [&] { return steps.hits_in_tiles(*ours); },
        [&] { return steps.hits_one_by_one(cast); });
  }
  const Rays sights(100);
  compare(
      "a line of sight of 100 m", [&] { return sights.hits_one_by_one(sweep); },
      [&] { return sights.hits_one_by_one(cast); });
}

}  // namespace
}  // namespace homing

int main() {
  homing::measure(317);
  homing::measure(1000);
}
