#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "end-to-end/support/server_process.hpp"

namespace homing::test {
namespace {

using Json = nlohmann::json;

constexpr int kSnapshotTicks = 3;

constexpr const char* kGossipScript = R"(
local ticks = 0
function on_tick(game)
  standard.on_tick(game)
  ticks = ticks + 1
  game:set_property("ticks", ticks)
  if ticks % 10 == 0 then game:send(nil, "news", "number " .. ticks) end
end
function on_message(game, ship, kind, data)
  game:send(ship.id, "whisper", data)
  game:set_ship_property(ship.id, "hand", data, "owner")
  game:set_ship_property(ship.id, "plan", data, "team")
  game:set_ship_property(ship.id, "rank", "ace", "all")
end
)";

std::map<int, Json> lines_by_tick(const std::string& output) {
  std::map<int, Json> lines;
  std::istringstream stream(output);
  for (std::string text; std::getline(stream, text);) {
    const Json line = Json::parse(text);
    lines[line["tick"]] = line;
  }
  return lines;
}

/// A line of `replay --print`, without what is not for spectators.
Json public_part_of(Json line) {
  for (const Json& hidden : line.value("private", Json::array())) {
    for (Json& ship : line["ships"]) {
      if (ship["id"] == hidden["ship"]) {
        ship["properties"].erase(hidden["key"].get<std::string>());
      }
    }
  }
  line.erase("private");
  std::erase_if(line["messages"].get_ref<Json::array_t&>(), [](const Json& message) {
    return message.contains("to") || message.contains("from");
  });
  return line;
}

class ServedReplay : public testing::Test {
 protected:
  /// Records two seconds in which drones fight, and a player says a secret.
  void SetUp() override {
    const std::string script = folder.write("rules.lua", kGossipScript);
    ServerProcess server(
        {.toml = "rules.script = '" + script + "'\n[[drones]]\ncount = 3\nfire_rate = 5\n",
         .flags = {"--record", folder.path() / "matches"}});
    const Finished player = run({program("homing-client"), "--server", server.address(), "--print",
                                 "--send", "chat=secret", "--duration", "2"});
    ASSERT_EQ(player.exit_code, 0) << player.log;
    ASSERT_EQ(server.stop(), 0);

    file = std::filesystem::directory_iterator(folder.path() / "matches")->path();
    const Finished printed = run({program("homing-server"), "replay", file, "--print"});
    ASSERT_EQ(printed.exit_code, 0) << printed.log;
    ASSERT_THAT(printed.output, testing::HasSubstr(R"({"kind":"whisper","data":"secret","to":)"));
    ASSERT_THAT(printed.output, testing::HasSubstr(R"("hand":"secret")"));
    recorded = lines_by_tick(printed.output);
  }

  /// What a client prints from joining until the replay is over.
  [[nodiscard]] std::string watch(const std::string& speed, int from) const {
    Process server({program("homing-server"), "replay", file, "--serve", "--speed", speed, "--from",
                    std::to_string(from), "--port", "0", "--admin-port", "0", "--threads", "1",
                    "--set", "rules.linger_seconds=0.5"});
    EXPECT_TRUE(server.wait_for_log(" (TCP and UDP)")) << server.log();
    const std::string log = server.log();
    const std::size_t start = log.find("127.0.0.1:", log.find("listening on"));
    const std::string address = log.substr(start, log.find(' ', start) - start);
    return run({program("homing-client"), "--server", address, "--spectate", "--print"}).output;
  }

  ScratchFolder folder;
  std::string file;
  std::map<int, Json> recorded;
};

TEST_F(ServedReplay, GivesASpectatorEveryPublicMessageAndNothingPrivate) {
  const auto messages_in = [](const std::map<int, Json>& lines) {
    std::vector<Json> messages;
    for (const auto& [tick, line] : lines) {
      messages.insert(messages.end(), line["messages"].begin(), line["messages"].end());
    }
    return messages;
  };
  const std::string output = watch("1", 0);
  std::ranges::for_each(recorded, [](auto& entry) { entry.second = public_part_of(entry.second); });

  EXPECT_THAT(output, testing::HasSubstr(R"("rank":"ace")"));
  EXPECT_THAT(output, testing::Not(testing::HasSubstr("secret")));
  EXPECT_GT(messages_in(recorded).size(), 5U);
  EXPECT_EQ(messages_in(lines_by_tick(output)), messages_in(recorded));
}

TEST_F(ServedReplay, ShowsASpectatorThePublicPartOfTheRecordingBitForBit) {
  for (const auto& [speed, from] : {std::pair{"1", 0}, {"4", 0}, {"0.5", 61}}) {
    SCOPED_TRACE(speed);
    const std::map<int, Json> watched = lines_by_tick(watch(speed, from));
    ASSERT_GT(watched.size(), 10U);
    EXPECT_GT(watched.begin()->first, from);
    ASSERT_LT(watched.begin()->first, from + 30);
    for (const auto& [tick, line] : recorded) {
      if (tick >= watched.begin()->first && tick % kSnapshotTicks == 0) {
        ASSERT_TRUE(watched.contains(tick)) << tick;
        ASSERT_EQ(watched.at(tick), public_part_of(line));
      }
    }
  }
}

}  // namespace
}  // namespace homing::test
