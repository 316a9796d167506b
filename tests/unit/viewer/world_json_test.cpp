#include "world/world_json.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

namespace homing {
namespace {

TEST(WorldJson, ALineHasTheDocumentedForm) {
  const World world{
      .tick = Tick{1200},
      .ships = {{.id = ShipId{7}}},
      .missiles = {{.id = MissileId{901}, .owner = ShipId{3}, .pose = {{1.5F, 0, -2}}}},
      .events = {{.type = EventType::hit,
                  .tick = Tick{1199},
                  .missile = MissileId{880},
                  .ship = ShipId{7},
                  .by = ShipId{3}}}};
  const std::vector<RosterEntry> roster{{ShipId{7}, "\"東\"\\"}};
  EXPECT_EQ(to_json_line(world, roster),
            R"({"tick":1200,"ships":[{"id":7,"name":"\"東\"\\","position":[0,0,0],)"
            R"("rotation":[0,0,0,1]}],"missiles":[{"id":901,"owner":3,"target":null,)"
            R"("position":[1.5,0,-2],"rotation":[0,0,0,1]}],"events":[{"type":"hit",)"
            R"("tick":1199,"missile":880,"ship":7,"by":3,"position":[0,0,0]}]})");
  EXPECT_EQ(to_json_line({}, {}), R"({"tick":0,"ships":[],"missiles":[],"events":[]})");
}

TEST(WorldJson, FloatsReadBackToTheSameBits) {
  World world{.missiles = {{.pose = {{-0.0F, 0, 0}}}}};
  std::mt19937 random;
  while (world.missiles.size() < 2000) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    world.missiles.push_back({.pose = {{std::isfinite(value) ? value : 0, 0, 0}}});
  }

  const auto line = nlohmann::json::parse(to_json_line(world, {}));
  for (std::size_t i = 0; i < world.missiles.size(); ++i) {
    ASSERT_EQ(std::bit_cast<std::uint32_t>(line["missiles"][i]["position"][0].get<float>()),
              std::bit_cast<std::uint32_t>(world.missiles[i].pose.position.x));
  }
}

}  // namespace
}  // namespace homing
