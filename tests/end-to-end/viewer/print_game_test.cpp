#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "end-to-end/echo_game.hpp"
#include "homing/client.hpp"

namespace homing::test {
namespace {

using Texts = std::vector<std::string>;

std::vector<nlohmann::json> lines_of(const std::string& output) {
  std::istringstream text(output);
  std::vector<nlohmann::json> lines;
  for (std::string line; std::getline(text, line);) {
    lines.push_back(nlohmann::json::parse(line));
  }
  return lines;
}

/// Each as KIND=DATA.
Texts messages_in(const std::string& output) {
  Texts messages;
  for (const nlohmann::json& line : lines_of(output)) {
    for (const nlohmann::json& message : line["messages"]) {
      messages.push_back(message["kind"].get<std::string>() + "=" +
                         message.value("hex", message["data"].get<std::string>()));
    }
  }
  return messages;
}

class PrintedGame : public testing::Test {
 protected:
  [[nodiscard]] Texts command(Texts flags) const {
    flags.insert(flags.begin(),
                 {program("homing-client"), "--server", server.address(), "--print"});
    return flags;
  }

  static bool prints(const Process& client, const char* text) {
    return eventually([&] { return client.output().find(text) != std::string::npos; });
  }

  ServerProcess server{echo_game()};
};

TEST_F(PrintedGame, HasTheRoomsPropertiesAndOnlyItsOwnersSecrets) {
  Process player(command({}));
  ASSERT_TRUE(prints(player, R"("properties":{"ammo":3})"));
  Process spectator(command({"--spectate"}));
  ASSERT_TRUE(prints(spectator, R"("name":"pilot")"));
  ASSERT_TRUE(prints(spectator, R"("kind":"zone")"));
  EXPECT_TRUE(prints(spectator,
                     R"({"flag":true,"number":1.5,"text":"a\u0000b","whole":9007199254740993})"));
  EXPECT_EQ(spectator.output().find("ammo"), std::string::npos);
}

TEST_F(PrintedGame, GoesOnThroughARestartWithEachMessageOnceAndEndsWellWithTheMatch) {
  Texts flags{"--print-every", "30", "--net", "latency=20,loss=10,duplicate=10"};
  Texts expected{"welcome=pilot"};
  for (int i = 0; i < 20; ++i) {
    expected.push_back("count=" + std::to_string(i) + "=" + std::string(i * 50, 'x'));
    flags.insert(flags.end(), {"--send", expected.back()});
  }
  flags.insert(flags.end(), {"--send", "raw=\xff", "--send", "mode=brief"});
  expected.insert(expected.end(), {"raw=ff", "mode=brief", "welcome=pilot"});

  const Finished client = run(command(flags));
  EXPECT_EQ(client.exit_code, 0) << client.log;
  EXPECT_EQ(messages_in(client.output), expected);
}

TEST_F(PrintedGame, TheLastMessagesArePrintedThoughTheRoomClosesBeforeAChosenTick) {
  const Process witness(command({}));
  ASSERT_TRUE(prints(witness, "welcome"));
  Process client(command({"--print-every", "1000000", "--transport", "tcp", "--send", "chat=bye"}));
  ASSERT_TRUE(prints(witness, "bye"));
  run(command({"--send", "close=all\ndone"}));

  EXPECT_EQ(client.wait(), 1);
  EXPECT_NE(client.log().find("room_closed: all done"), std::string::npos) << client.log();
  EXPECT_EQ(messages_in(client.output()), Texts({"welcome=pilot", "chat=bye"}));
}

TEST_F(PrintedGame, WhatWasSaidDuringAStallIsPrintedOnce) {
  Process listener(command({"--name", "listener"}));
  ASSERT_TRUE(prints(listener, "welcome"));
  listener.signal(SIGSTOP);
  Process talker(command({"--send", "chat=one", "--send", "chat=two"}));
  ASSERT_TRUE(prints(talker, R"("two")"));
  listener.signal(SIGCONT);
  ASSERT_TRUE(prints(listener, R"("two")"));
  listener.signal(SIGINT);
  ASSERT_EQ(listener.wait(), 0) << listener.log();
  EXPECT_EQ(messages_in(listener.output()), Texts({"welcome=listener", "chat=one", "chat=two"}));
}

TEST_F(PrintedGame, TheFirstClientChoosesTheMode) {
  const Process first(command({"--mode", "wide", "--room", "duel"}));
  ASSERT_TRUE(prints(first, "welcome"));
  Client second({.server = server.address(), .room = "duel", .spectate = true});
  ASSERT_TRUE(eventually([&] {
    second.poll();
    return second.status().state == ClientState::playing;
  }));
  EXPECT_EQ(second.status().mode, "wide");
}

}  // namespace
}  // namespace homing::test
