#include "world/world_json.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

namespace homing {
namespace {

TEST(WorldJson, ALineHasTheDocumentedForm) {
  const World world{.tick = Tick{1200},
                    .ships = {{.id = ShipId{7}}},
                    .missiles = {{.id = MissileId{901},
                                  .owner = ShipId{3},
                                  .pose = {{1.5F, 0, -2}},
                                  .weapon = 1}},
                    .events = {{.type = EventType::hit,
                                .tick = Tick{1199},
                                .missile = MissileId{880},
                                .ship = ShipId{7},
                                .by = ShipId{3}}}};
  const std::vector<RosterEntry> roster{
      {.id = ShipId{7}, .name = "\"東\"\\", .team = 2, .health = 62.5F, .score = -1}};
  const std::vector<Property> properties{{ShipId::none, "left", 1.5},
                                         {ShipId::none, "topic", std::string("a\nb")},
                                         {ShipId{3}, "out of view", true},
                                         {ShipId{7}, "ammo", std::int64_t{4}}};
  const std::vector<PrintedMessage> messages{{{.kind = "chat", .data = "hi"}}};
  EXPECT_EQ(
      to_json_line(world, roster, properties, messages),
      R"({"tick":1200,"ships":[{"id":7,"name":"\"東\"\\","position":[0,0,0],)"
      R"("rotation":[0,0,0,1],"team":2,"health":62.5,"score":-1,"class":null,"properties":{"ammo":4}}],)"
      R"("missiles":[{"id":901,"owner":3,"target":null,)"
      R"("position":[1.5,0,-2],"rotation":[0,0,0,1],"weapon":1}],"events":[{"type":"hit",)"
      R"("tick":1199,"missile":880,"ship":7,"by":3,"position":[0,0,0]}],)"
      R"("properties":{"left":1.5,"topic":"a\nb"},"messages":[{"kind":"chat","data":"hi"}]})");
  EXPECT_EQ(to_json_line({}, {}),
            R"({"tick":0,"ships":[],"missiles":[],"events":[],"properties":{},"messages":[]})");
}

TEST(WorldJson, AnObjectHasItsKind) {
  const std::vector<RosterEntry> roster{{.id = ShipId{7}, .traits = {.kind = "flag"}}};
  const auto line = nlohmann::json::parse(to_json_line({.ships = {{.id = ShipId{7}}}}, roster));
  EXPECT_EQ(line["ships"][0]["kind"], "flag");
}

TEST(WorldJson, BytesThatAreNotUtf8AreAlsoGivenInHex) {
  const std::string bytes("a\0\xff", 3);
  const std::vector<Property> properties{{ShipId::none, "cut", std::string("\xe6\x9d")}};
  const std::vector<PrintedMessage> messages{{{.kind = "raw", .data = bytes}},
                                             {{.kind = "text", .data = "\uFFFD"}}};
  const auto line = nlohmann::json::parse(to_json_line({}, {}, properties, messages));
  EXPECT_EQ(line["messages"][0]["data"], bytes.substr(0, 2) + "\uFFFD");
  EXPECT_EQ(line["messages"][0]["hex"], "6100ff");
  EXPECT_FALSE(line["messages"][1].contains("hex"));
  EXPECT_EQ(line["properties"]["cut"], nlohmann::json({{"data", "\uFFFD"}, {"hex", "e69d"}}));
}

TEST(WorldJson, AReplaysMessagesSayWhoseTheyAre) {
  const std::vector<PrintedMessage> messages{{.message = {.kind = "a"}, .from = ShipId{3}},
                                             {.message = {.kind = "b"}, .to = ShipId::none}};
  EXPECT_EQ(nlohmann::json::parse(to_json_line({}, {}, {}, messages))["messages"].dump(),
            R"([{"data":"","from":3,"kind":"a"},{"data":"","kind":"b","to":null}])");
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
