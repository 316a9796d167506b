#include "compact/mesh_codec.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "unit/motion/test_mesh.hpp"
#include "world/track.hpp"

namespace homing {
namespace {

using GridPoint = std::array<int, 3>;

GridPoint grid_point(glm::vec3 vertex) {
  const TrackPoint point = to_track(vertex);
  return {point.x, point.y, point.z};
}

/// The triangles that have an area on the grid, each from its least corner on, in order.
template <typename Mesh>
std::vector<std::array<GridPoint, 3>> shapes_of(const Mesh& mesh) {
  std::vector<std::array<GridPoint, 3>> shapes;
  for (const auto& [a, b, c] : mesh.triangles) {
    const auto at = [&](std::uint32_t i) { return glm::dvec3(to_track(mesh.vertices.at(i))); };
    if (glm::cross(at(b) - at(a), at(c) - at(a)) != glm::dvec3(0)) {
      std::array shape{grid_point(mesh.vertices[a]), grid_point(mesh.vertices[b]),
                       grid_point(mesh.vertices[c])};
      std::ranges::rotate(shape, std::ranges::min_element(shape));
      shapes.push_back(shape);
    }
  }
  std::ranges::sort(shapes);
  return shapes;
}

void expect_round_trip(const RawMesh& raw) {
  const auto mesh = raw.pack();
  ASSERT_EQ(mesh == nullptr, shapes_of(raw).empty());
  if (!mesh) {
    return;
  }
  EXPECT_EQ(shapes_of(*mesh), shapes_of(raw));
  EXPECT_EQ(mesh->triangles.size(), shapes_of(raw).size());

  std::set<GridPoint> used;
  for (const auto& shape : shapes_of(raw)) {
    used.insert(shape.begin(), shape.end());
  }
  EXPECT_EQ(mesh->vertices.size(), used.size());

  const auto again = unpack_mesh(mesh->packed);
  ASSERT_NE(again, nullptr);
  EXPECT_EQ(again->vertices, mesh->vertices);
  EXPECT_EQ(again->triangles, mesh->triangles);
  EXPECT_EQ(again->hash, mesh_hash(mesh->packed));
}

TEST(MeshCodec, KeepsEveryTriangleAndItsWindingHoweverTheyAreJoined) {
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    SeededDraws draws(seed);
    RawMesh raw = terrain(20, draws.below(9) + 1, hills);
    std::erase_if(raw.triangles,
                  [&](const auto&) { return draws.below(5) < static_cast<int>(seed % 5); });

    // From points that weld together to the far corners of the largest arena.
    const float spread = std::array{0.002F, 1.0F, 300.0F, kMaxArenaSize}[seed % 4];
    for (int i = draws.below(12); i > 0; --i) {
      raw.vertices.push_back(draws.in_cube(spread));
    }
    const auto any = [&] {
      const auto count = static_cast<int>(raw.vertices.size());
      return static_cast<std::uint32_t>(count - 1 - draws.below(std::min(count, 14)));
    };
    for (int i = draws.below(3) * draws.below(100); i > 0; --i) {
      raw.triangles.push_back({any(), any(), any()});
    }
    expect_round_trip(raw);
  }
}

TEST(MeshCodec, ManyTrianglesMayShareAVertexOrAnEdge) {
  RawMesh raw;
  for (int i = 0; i < 5000; ++i) {
    raw.add_triangle({0, 0, 0}, {i, 5, 0}, {i + 1, 5, 0});
    raw.add_triangle({0, 0, i % 2}, {0, 0, 1 - i % 2}, {i, -5, 0});
  }
  expect_round_trip(raw);
}

TEST(MeshCodec, ATerrainTakesUnderTwoBytesATriangle) {
  const auto mesh = terrain(200, 100, hills).pack();
  EXPECT_LT(mesh->packed.size(), 2 * mesh->triangles.size());
}

TEST(MeshCodec, RefusesWhatIsNoMesh) {
  EXPECT_EQ(RawMesh{}.pack(), nullptr);
  EXPECT_EQ((RawMesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 3}}}.pack()), nullptr);
  EXPECT_EQ((RawMesh{{{0, 0, 0}, {1, 0, 0}, {0, 20000, 0}}, {{0, 1, 2}}}.pack()), nullptr);

  const std::vector<std::uint8_t> packed = terrain(20, 4, hills).pack()->packed;
  for (auto end = packed.begin(); end != packed.end(); ++end) {
    EXPECT_EQ(unpack_mesh({packed.begin(), end}), nullptr);
  }
  std::vector<std::uint8_t> changed = packed;
  changed.push_back(0);
  EXPECT_EQ(unpack_mesh(changed), nullptr);
  changed = packed;
  ++changed[0];
  EXPECT_EQ(unpack_mesh(changed), nullptr);
}

TEST(MeshCodec, AFlippedBitGivesNothingOrAnotherSoundMesh) {
  RawMesh raw = terrain(20, 5, hills);
  raw.add_box({0, 0, 0}, {1, 2, 3});
  const auto mesh = raw.pack();
  for (std::size_t bit = 0; bit < 8 * mesh->packed.size(); ++bit) {
    std::vector<std::uint8_t> packed = mesh->packed;
    packed[bit / 8] ^= 1U << bit % 8;
    if (const auto other = unpack_mesh(packed)) {
      EXPECT_EQ(shapes_of(*other).size(), other->triangles.size());
      EXPECT_NE(other->hash, mesh->hash);
    }
  }
}

}  // namespace
}  // namespace homing
