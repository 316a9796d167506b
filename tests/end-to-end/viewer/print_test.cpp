#include <gtest/gtest.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "end-to-end/support/server_process.hpp"

namespace homing::test {
namespace {

constexpr const char* kDuellingDrones = R"(
[[weapons]]
damage = 0
speed = 20

[[drones]]
speed = 0
position = [0, 0, 0]
heading = [0, 0, 1]
fire_rate = 10

[[drones]]
speed = 0
position = [0, 0, 8]
)";

TEST(Print, KeepsChosenTicksAndEveryEventOnceWithoutADisplay) {
  ServerProcess server({.toml = kDuellingDrones});
  Process client({program("homing-client"), "--server", server.address(), "--spectate", "--print",
                  "--print-every", "30"},
                 {.environment = {"DISPLAY="}});
  ASSERT_TRUE(eventually([&] { return std::ranges::count(client.output(), '\n') >= 4; }));
  client.signal(SIGINT);
  ASSERT_EQ(client.wait(), 0) << client.log();

  std::istringstream output(client.output());
  std::vector<int> hits;
  nlohmann::json line;
  for (std::string text; std::getline(output, text);) {
    line = nlohmann::json::parse(text);
    EXPECT_EQ(line["tick"].get<int>() % 30, 0);
    for (const auto& event : line["events"]) {
      if (event["type"] == "hit") {
        hits.push_back(event["missile"]);
      }
    }
  }
  EXPECT_EQ(line["ships"][1]["position"], nlohmann::json({0, 0, 8}));
  EXPECT_EQ(line["missiles"][0]["target"], line["ships"][1]["id"]);

  // Every missile hits, so a lost or repeated event would break the run of ids.
  ASSERT_GT(hits.size(), 8U);
  for (std::size_t i = 1; i < hits.size(); ++i) {
    EXPECT_EQ(hits[i], hits[i - 1] + 1);
  }
}

TEST(Print, StopsAfterItsDurationAndReportsAFullDisk) {
  ServerProcess server;
  const std::string command = program("homing-client") + " --print --server " + server.address();
  EXPECT_EQ(run({"sh", "-c", command + " --duration 0.2"}).exit_code, 0);

  const Finished full = run({"sh", "-c", command + " > /dev/full"});
  EXPECT_EQ(full.exit_code, 1);
  EXPECT_NE(full.log.find("cannot write the output"), std::string::npos) << full.log;
}

TEST(ClientProgram, ABadFlagExitsWith2AndIsNamed) {
  const Descriptor not_listening = bind_socket(SOCK_STREAM);
  const std::string address = "127.0.0.1:" + std::to_string(local_port(not_listening));
  const std::vector<std::vector<std::string>> cases{{"--net", "loss=200"},
                                                    {"--transport", "quic"},
                                                    {"--duration", "0"},
                                                    {"--print-every", "3"},
                                                    {"--send=chat", "--print"},
                                                    {"--send", "chat=without --print"},
                                                    {"--screenshot", "/no/such/folder.png"},
                                                    {"--insecure", "--fingerprint=00"}};
  for (const auto& flags : cases) {
    const Finished client =
        run({program("homing-client"), "--server", address, flags[0], flags[1]});
    EXPECT_EQ(client.exit_code, 2) << flags[0];
    EXPECT_NE(client.log.find(flags[0].substr(2, flags[0].find('=') - 2)), std::string::npos)
        << client.log;
  }
  EXPECT_EQ(run({program("homing-client"), "--server", "127.0.0.1:port"}).exit_code, 2);
}

}  // namespace
}  // namespace homing::test
