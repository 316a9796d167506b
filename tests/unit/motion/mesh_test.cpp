#include <gtest/gtest.h>

#include <bit>

#include "motion/mesh_index.hpp"
#include "motion/ship_flight.hpp"
#include "unit/motion/embree_mesh.hpp"
#include "unit/motion/test_level.hpp"
#include "unit/motion/test_mesh.hpp"

namespace homing {
namespace {

float flat(float /*x*/, float /*z*/) {
  return 0;
}

Obstacles obstacles_of(const RawMesh& mesh) {
  return Obstacles({.size = kMaxArenaSize, .mesh = mesh.pack()});
}

/// Hills, boxes and loose triangles within about 20 m of `centre`.
RawMesh jumble(SeededDraws& draws, glm::vec3 centre) {
  RawMesh mesh = terrain(40, 1 + draws.below(30), hills);
  for (int box = 0; box < 6; ++box) {
    const glm::vec3 low = draws.in_cube(12);
    mesh.add_box(low, glm::abs(draws.in_cube(8)) + 0.01F);
  }
  const RawMesh loose = scattered_triangles(draws, 30, 200, 20);
  for (const auto& [a, b, c] : loose.triangles) {
    mesh.add_triangle(loose.vertices[a], loose.vertices[b], loose.vertices[c]);
  }
  std::ranges::for_each(mesh.vertices, [&](glm::vec3& vertex) { vertex += centre; });
  return mesh;
}

/// Every other seed plays far from the origin, where a float has only half millimetres.
glm::vec3 centre_for(std::uint32_t seed) {
  return glm::vec3(seed % 2 == 0 ? 0 : 8100);
}

TEST(Mesh, StopsRaysAndBallsFromBothSides) {
  const Obstacles floor = obstacles_of(terrain(10, 1, flat));
  EXPECT_FALSE(floor.empty());
  for (const float side : {-1.0F, 1.0F}) {
    EXPECT_NEAR(floor.sweep({1, 2 * side, 2}, {1, -6 * side, 2}, 0).value_or(-1), 0.25, 1e-5);
    EXPECT_NEAR(floor.sweep({1, 2 * side, 2}, {1, -6 * side, 2}, 1).value_or(-1), 0.125, 1e-5);
    EXPECT_NEAR(floor.sweep({9, 0.6F * side, 0}, {1, 0.6F * side, 0}, 1).value_or(-1), 0.4, 1e-5);
    EXPECT_TRUE(floor.overlaps({0, 0.9F * side, 0}, 1));
    EXPECT_FALSE(floor.overlaps({0, 1.1F * side, 0}, 1));
  }
}

TEST(Mesh, RaysEndWhereEmbreesDo) {
  int hits = 0;
  int grazes = 0;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    SeededDraws draws(seed);
    const Obstacles ours = obstacles_of(jumble(draws, centre_for(seed)));
    const EmbreeMesh embree(*ours.level().mesh);
    for (int ray = 0; ray < 2000; ++ray) {
      const glm::vec3 from = centre_for(seed) + draws.in_cube(22);
      glm::vec3 way = draws.in_ball(ray % 2 == 0 ? 60 : 4);
      way[ray % 3] *= ray % 5 == 0 ? 0 : 1;
      const glm::vec3 to = from + way;
      const float share = ours.sweep(from, to, 0).value_or(2);
      const float embrees = embree.cast(from, to).value_or(2);
      hits += share <= 1 ? 1 : 0;
      ASSERT_EQ(ours.is_clear(from, to, 0), share > 1);

      // Ours may end sooner only by passing within the touching gap of a triangle.
      ASSERT_LT((share - embrees) * glm::length(way), 0.001) << seed << ' ' << ray;
      if ((embrees - share) * glm::length(way) > 0.001) {
        ++grazes;
        ASSERT_LT(embree.clearance(glm::mix(glm::dvec3(from), glm::dvec3(to), share), 1), 2e-5);
      }
    }
  }
  EXPECT_GT(hits, 5000);
  EXPECT_LT(grazes, hits / 200);
}

TEST(Mesh, BallsStopWhereEmbreeFirstFindsATriangleWithinTheirRadius) {
  int hits = 0;
  for (std::uint32_t seed = 0; seed < 10; ++seed) {
    SeededDraws draws(seed);
    const Obstacles ours = obstacles_of(jumble(draws, centre_for(seed)));
    const EmbreeMesh embree(*ours.level().mesh);
    for (int ball = 0; ball < 300; ++ball) {
      const glm::vec3 from = centre_for(seed) + draws.in_cube(22);
      const glm::vec3 to = from + draws.in_ball(20);
      const float radius = draws.between(0.01F, ball % 2 == 0 ? 0.3F : 3);
      const auto gap_at = [&](double share) {
        return embree.clearance(glm::mix(glm::dvec3(from), glm::dvec3(to), share), 10) - radius;
      };

      const std::optional<float> share = ours.sweep(from, to, radius);
      ASSERT_EQ(ours.is_clear(from, to, radius), !share);
      ASSERT_EQ(ours.overlaps(from, radius), gap_at(0) < kTouchingGap);
      ASSERT_TRUE(!share || gap_at(*share) < 2e-5) << seed << ' ' << ball;
      hits += share > 0.0F ? 1 : 0;

      // Nothing is within the gap, so stepping by it skips no triangle.
      for (double at = 0; at < share.value_or(1);) {
        const double gap = gap_at(at);
        ASSERT_GT(gap, -2e-5) << seed << ' ' << ball;
        at += std::max(gap, 0.005) / glm::distance(from, to);
      }
    }
  }
  EXPECT_GT(hits, 500);
}

TEST(Mesh, NoRaySlipsThroughASeamOrACorner) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    SeededDraws draws(seed);
    RawMesh raw = terrain(40, 20, hills);
    std::ranges::for_each(raw.vertices, [&](glm::vec3& at) { at += centre_for(seed); });
    const Obstacles ground = obstacles_of(raw);
    const LevelMesh& mesh = *ground.level().mesh;
    for (const auto& [a, b, c] : mesh.triangles) {
      for (const float along : {0.0F, 0.5F, draws.between(0, 1)}) {
        const glm::vec3 aim = glm::mix(mesh.vertices[a], mesh.vertices[b], along);
        const glm::vec3 inward = glm::abs(aim - centre_for(seed));
        const glm::vec3 slant = draws.in_cube(seed < 2 ? 0 : 0.3F) + glm::vec3(0, 1, 0);
        ASSERT_TRUE(std::max(inward.x, inward.z) > 19 || ground.sweep(aim + slant, aim - slant, 0));
      }
    }
  }
}

TEST(Mesh, SweepingATileFindsWhatSweepingEachMissileFinds) {
  std::size_t hits = 0;
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SeededDraws draws(seed);
    Level level = scattered_level(draws, 40, seed % 3 == 0 ? 20 : 0, 6);
    level.mesh =
        (seed % 4 < 2 ? jumble(draws, centre_for(seed)) : scattered_triangles(draws, 40, 300, 4))
            .pack();
    const Obstacles obstacles(level);
    for (const float step : {0.05F, 0.2F, 0.5F, 1.0F, 3.0F, 10.0F, 100.0F}) {
      std::array<std::array<float, kTileRows>, 6> columns{};
      std::array<std::int32_t, kTileRows> targets{};
      for (std::size_t row = 0; row < kTileRows; ++row) {
        const auto& [a, b, c] = level.mesh->triangles[draws.below(300)];
        const glm::vec3 near = glm::mix(level.mesh->vertices[a], level.mesh->vertices[b], 0.3F);
        const glm::vec3 from = glm::mix(near, level.mesh->vertices[c], 0.3F) + draws.in_ball(step);
        const glm::vec3 to = from + draws.direction() * step;
        for (int axis = 0; axis < 3; ++axis) {
          columns[axis][row] = from[axis];
          columns[3 + axis][row] = to[axis];
        }
        targets[row] = row % 9 == 0 ? kRemovedRow : 0;
      }
      const FlownRows rows{{.size = kTileRows,
                            .x = columns[3].data(),
                            .y = columns[4].data(),
                            .z = columns[5].data(),
                            .targets = targets.data()},
                           columns[0].data(),
                           columns[1].data(),
                           columns[2].data(),
                           step};

      for (const float radius : {0.0F, 0.4F}) {
        std::vector<RowContact> contacts;
        obstacles.sweep(rows, radius, contacts);
        std::vector<std::optional<float>> shares(kTileRows);
        std::ranges::for_each(contacts, [&](RowContact hit) { shares[hit.row] = hit.share; });
        for (std::size_t row = 0; row < kTileRows; ++row) {
          const auto alone = obstacles.sweep(rows.from(row), rows.position(row), radius);
          ASSERT_EQ(shares[row], rows.removed(row) ? std::nullopt : alone) << seed << ' ' << step;
        }
        ASSERT_EQ(std::ranges::adjacent_find(contacts, std::greater_equal{}, &RowContact::row),
                  contacts.end());
        hits += contacts.size();
      }
    }
  }
  EXPECT_GT(hits, 5000);
}

TEST(Mesh, ThousandsOfTrianglesInOnePlaceAreStillIndexed) {
  RawMesh mesh;
  for (int i = 0; i < 5000; ++i) {
    const float size = 1 + static_cast<float>(i % 50) * 300;
    mesh.add_triangle({-size, 0, -size}, {size, 0, -size}, {0, 0, size});
  }
  EXPECT_NEAR(obstacles_of(mesh).sweep({0, 1, 0}, {0, -1, 0}, 0).value_or(-1), 0.5, 1e-4);
}

TEST(Mesh, IsIndexedOnceWhileAnyoneHoldsIt) {
  const auto mesh = terrain(10, 4, hills).pack();
  auto holder = std::make_optional<Obstacles>(Level{.mesh = mesh});
  const std::weak_ptr<const MeshIndex> index = MeshIndex::of(mesh);
  ASSERT_FALSE(index.expired());
  EXPECT_EQ(MeshIndex::of(unpack_mesh(mesh->packed)), index.lock());
  EXPECT_NE(MeshIndex::of(terrain(10, 5, hills).pack()), index.lock());
  holder.reset();
  EXPECT_TRUE(index.expired());
}

/// One ship, flown at 60 ticks a second.
struct Flier {
  void fly(const Controls& controls, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      const FlownShip flown = fly_ship(pose, momentum, to_stick(controls), ship, 60, obstacles);
      shortest_step = std::min(shortest_step, glm::distance(pose.position, flown.pose.position));
      hardest_impact = std::max(hardest_impact, flown.impact_speed);
      pose = flown.pose;
      momentum = flown.momentum;
    }
  }

  void forget() {
    shortest_step = 1e9;
    hardest_impact = 0;
  }

  Obstacles obstacles;
  ShipSpec ship;
  Pose pose;
  Momentum momentum{};
  float shortest_step = 1e9;
  float hardest_impact = 0;
};

ShipSpec mech(float speed) {
  ShipSpec ship{.speed = speed};
  ship.radius = 1;
  ship.acceleration = 30;
  ship.gravity = 10;
  return ship;
}

TEST(MeshFlight, TheSeamsOfAFlatFloorNeitherSlowNorJoltAShip) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    SeededDraws draws(seed);
    RawMesh floor = terrain(64, 1 + draws.below(40), flat);
    std::ranges::for_each(floor.vertices, [&](glm::vec3& at) { at += centre_for(seed); });

    // It starts in the skin, as rounding or a spawn point may leave it.
    const float radius = draws.between(0.1F, 3);
    const glm::vec3 start = centre_for(seed) + glm::vec3(0, radius + draws.between(0, 0.004F), 0);
    const glm::vec3 level = glm::normalize(draws.direction() * glm::vec3(1, 0, 1));
    const float speed = draws.between(0.02F, 1);
    const float press = seed % 3 == 0 ? 0 : draws.between(0, 0.02F);

    const Obstacles obstacles = obstacles_of(floor);
    glm::vec3 position = start;
    for (int tick = 0; tick < 25; ++tick) {
      const Slide slide = obstacles.slide(position, level * speed - glm::vec3(0, press, 0), radius);
      ASSERT_LE(slide.impact, press + 0.005F * speed);
      ASSERT_NEAR(glm::dot(slide.kept, level), speed, 1e-4);
      ASSERT_NEAR(glm::dot(slide.position - position, level), speed, 0.001);
      ASSERT_NEAR(slide.position.y - centre_for(seed).y, radius + 0.004, 0.002);
      position = slide.position;
    }
  }
}

TEST(MeshFlight, OnRollingGroundAShipKeepsItsSpeedAndFeelsOnlyTheSlope) {
  // No slope is steeper than 1 in 10, and the nose is down by 1 in 10.
  const auto rolling = [](float x, float z) { return 0.7F * std::sin(x / 7) * std::sin(z / 7); };
  const Obstacles ground = obstacles_of(terrain(64, 128, rolling));
  for (const float speed : {3.0F, 30.0F, 150.0F, 600.0F}) {
    for (const float radius : {0.2F, 2.0F}) {
      Flier flier{
          ground,
          {.speed = speed},
          {{-22, radius + 0.1F, -22}, look_rotation(glm::normalize(glm::vec3(0.6F, -0.1F, 0.8F)))}};
      flier.ship.radius = radius;
      flier.fly({.throttle = 1}, static_cast<int>(60 * 50 / speed));
      EXPECT_GT(flier.shortest_step, 0.96F * speed / 60) << speed << ' ' << radius;
      EXPECT_GT(flier.hardest_impact, 0.05F * speed);
      EXPECT_LT(flier.hardest_impact, 0.21F * speed) << speed << ' ' << radius;
    }
  }
}

TEST(MeshFlight, SlidesAlongACrease) {
  for (const float steepness : {0.2F, 1.0F, 5.0F}) {
    const auto valley = [&](float x, float /*z*/) { return steepness * std::abs(x); };
    Flier flier{obstacles_of(terrain(64, 32, valley)),
                {.speed = 10},
                {{0.1F, 4, -20}, look_rotation({0, -0.8F, 0.6F})}};
    flier.fly({.throttle = 1}, 300);
    EXPECT_NEAR(flier.pose.position.z, 10, 0.02) << steepness;
    EXPECT_NEAR(flier.pose.position.x, 0, 0.01) << steepness;
  }
}

TEST(MeshFlight, AShipWithGravityLandsStandsStillAndWalksOn) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    SeededDraws draws(seed);
    RawMesh raw = terrain(100, 10 + 6 * seed, [](float x, float z) { return hills(x, z) / 2; });
    std::ranges::for_each(raw.vertices, [&](glm::vec3& at) { at += centre_for(seed); });
    Flier flier{
        obstacles_of(raw), mech(6), {centre_for(seed) + draws.in_cube(4) + glm::vec3(0, 12, 0)}};
    flier.fly({}, 240);
    EXPECT_GT(flier.hardest_impact, 5);
    ASSERT_TRUE(flier.obstacles.overlaps(flier.pose.position, 1.01F));

    const Pose landed = flier.pose;
    flier.fly({}, 120);
    EXPECT_EQ(flier.pose, landed);

    flier.fly({.throttle = 1}, 30);
    flier.forget();
    flier.fly({.throttle = 1}, 270);
    EXPECT_GT(flier.shortest_step, 0.8F * 6 / 60);
    EXPECT_LT(flier.hardest_impact, 4);
    EXPECT_NEAR(flier.pose.position.z - landed.position.z, 29, 1.5);
  }
}

TEST(MeshFlight, WalksUpSmallStepsButNotUpAWall) {
  RawMesh stairs = terrain(100, 10, flat);
  for (int step = 0; step < 10; ++step) {
    stairs.add_box({-5, 0.25F * static_cast<float>(step), 3 + step}, {10, 0.25F, 20 - step});
  }
  stairs.add_box({-5, 0, 20}, {10, 6, 1});
  for (const float speed : {1.0F, 6.0F}) {
    Flier flier{obstacles_of(stairs), mech(speed), {{0, 1, 0}}};
    flier.fly({.throttle = 1}, 1800);
    EXPECT_NEAR(flier.pose.position.y, 3.5, 0.01) << speed;
    EXPECT_NEAR(flier.pose.position.z, 19, 0.01) << speed;
  }
}

TEST(MeshFlight, NeverSinksInOrTunnelsAndCanAlwaysFlyIntoOpenSpace) {
  int bumps = 0;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SeededDraws draws(seed);
    RawMesh raw = jumble(draws, centre_for(seed));
    raw.add_box(centre_for(seed) - 15.0F, glm::vec3(30));
    const Obstacles obstacles = obstacles_of(raw);
    const EmbreeMesh embree(*obstacles.level().mesh);
    const float radius = draws.between(0.05F, 1.5F);
    const float step = std::array{0.05F, 0.5F, 3.0F, 50.0F, 2000.0F}[seed % 5];

    glm::vec3 position;
    do {
      position = centre_for(seed) + draws.in_cube(14);
    } while (embree.clearance(position, 2) < radius + 0.01);

    glm::vec3 motion(0);
    for (int tick = 0; tick < 500; ++tick) {
      motion = tick % 50 == 0 ? draws.direction() * step : motion;
      const Slide slide = obstacles.slide(position, motion, radius);
      bumps += slide.impact > 0 ? 1 : 0;
      const glm::vec3 out = glm::abs(slide.position - centre_for(seed));
      ASSERT_LT(std::max({out.x, out.y, out.z}), 15) << seed;
      ASSERT_GE(embree.clearance(slide.position, 2), radius) << seed;
      ASSERT_LE(glm::distance(position, slide.position), step + 0.01F) << seed;
      if (!obstacles.sweep(position, position + motion, radius + 0.005F)) {
        ASSERT_LT(glm::distance(position + motion, slide.position), 0.002F) << seed;
      }
      // It is never stuck, since the way that it came by is open.
      if (const glm::vec3 back = position - slide.position;
          !obstacles.sweep(slide.position, position, radius) && glm::length(back) > 0.04F) {
        const glm::vec3 returned = obstacles.slide(slide.position, back, radius).position;
        ASSERT_LT(glm::distance(returned, position), 0.5F * glm::length(back)) << seed;
      }
      position = slide.position;
    }
  }
  EXPECT_GT(bumps, 10000);
}

// A client on any machine must get these very bits. If this fails, kMotionVersion must rise.
TEST(MeshFlight, GivesTheSameBitsEverywhere) {
  SeededDraws draws(1);
  const Obstacles obstacles =
      obstacles_of(terrain(40, 60, [&](float, float) { return draws.between(-0.3F, 0.3F); }));
  std::uint32_t digest = 0;
  for (int move = 0; move < 2000; ++move) {
    const glm::vec3 from = draws.in_cube(1) * glm::vec3(19, 0.5F, 19) + glm::vec3(0, 1.5F, 0);
    const glm::vec3 motion = draws.in_cube(4);
    const Slide slide = obstacles.slide(from, motion, 0.5F);
    for (const float value : {slide.position.x, slide.position.y, slide.kept.z, slide.impact,
                              obstacles.sweep(from, from + motion, 0).value_or(2)}) {
      digest = digest * 31 + std::bit_cast<std::uint32_t>(value);
    }
  }
  EXPECT_EQ(digest, 4092568105U);
}

}  // namespace
}  // namespace homing
