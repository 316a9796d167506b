#include <gmock/gmock.h>

#include <csignal>

#include "end-to-end/party.hpp"
#include "unit/ops/api_caller.hpp"
#include "unit/ops/stand_in_backend.hpp"

namespace homing::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kAdminSecret = "the-admin-token-0123456789abcdef";
constexpr const char* kResultsSecret = "the-results-token-0123456789abcdef";

constexpr const char* kSurrenderScript = R"(
function on_start(game)
  game:set_property("topic", game.config.topic)
end
function on_message(game, ship, kind, data)
  if kind == "surrender" then game:finish{ loser = ship.name } end
end
)";

class Matchmaker : public testing::Test {
 protected:
  Matchmaker() {
    folder.write("rules.lua", kSurrenderScript);
    write_duel("tea");
    start();
  }

  void write_duel(const std::string& topic) const {
    folder.write("duel.toml", "rules.script = 'rules.lua'\ngame.topic = '" + topic + "'\n");
  }

  void start() {
    const std::string home = folder.path();
    server.emplace(ServerSetup{
        .toml = "modes.duel = '" + home + "/duel.toml'\n" + "tls.state_directory = '" + home +
                "/state'\n" + "admin.token = '" + kAdminSecret + "'\n" + "results.url = '" +
                backend.url() + "'\n" + "results.token = '" + kResultsSecret + "'\n"});
    api.emplace(server->admin_port(), kAdminSecret);
  }

  /// Gives the room's path.
  std::string open_duel(const std::string& room) {
    const ApiAnswer opened =
        api->call("POST", "/rooms", nlohmann::json{{"name", room}, {"mode", "duel"}}.dump());
    EXPECT_EQ(opened.status, 201) << opened.body;
    return opened.headers.at("location");
  }

  Player& join(const std::string& name, const std::string& room) {
    return party.join({.server = server->address(), .name = name, .room = room});
  }

  bool shows_topic(const std::string& path, const std::string& topic) {
    return eventually(
        [&] { return api->call("GET", path).json()["properties"]["topic"] == topic; });
  }

  void finish_a_duel() {
    open_duel("final");
    ASSERT_EQ(join("Ada", "final").client.send("surrender", ""), Rejection::none);
    ASSERT_TRUE(party.play_until([&] { return !backend.posts().empty(); }));
  }

  ScratchFolder folder;
  StandInBackend backend{StandInBackend::always(503)};
  std::optional<ServerProcess> server;
  std::optional<ApiCaller> api;
  Party party;
};

TEST_F(Matchmaker, OpensAndReadsARoomThenKicksAPlayerAndClosesIt) {
  const std::string room = "部屋 1/2";
  const std::string path = open_duel(room);
  Player& ada = join("Ada", room);
  Player& bo = join("Bo", room);
  EXPECT_EQ(ada.client.status().mode, "duel");

  const nlohmann::json players = api->call("GET", path).json()["players"];
  ASSERT_EQ(players.size(), 2U);
  EXPECT_EQ(players[0]["name"], "Ada");
  const std::string ada_path = path + "/players/" + players[0]["ship"].dump();
  EXPECT_EQ(api->call_without_token("DELETE", ada_path).status, 401);
  EXPECT_EQ(api->call("DELETE", ada_path).status, 200);
  EXPECT_EQ(api->call("DELETE", ada_path).error(), "404 no_such_player");
  ASSERT_TRUE(party.play_until([&] { return ada.is(ClientState::closed); }));
  EXPECT_EQ(ada.client.status().close_reason, "kicked");
  EXPECT_TRUE(bo.is(ClientState::playing));

  EXPECT_EQ(api->call("DELETE", path).status, 200);
  EXPECT_EQ(api->call("GET", path).error(), "404 no_such_room");
  ASSERT_TRUE(party.play_until([&] { return bo.is(ClientState::closed); }));
  EXPECT_EQ(bo.client.status().close_reason, "room_closed");

  EXPECT_EQ(open_duel(room), path);
  EXPECT_TRUE(api->agrees_with_openapi());
}

TEST_F(Matchmaker, IsToldWhyARoomCannotBeOpened) {
  open_duel("taken");
  EXPECT_EQ(api->call("POST", "/rooms", R"({"name":"taken"})").error(), "409 room_exists");
  EXPECT_EQ(api->call("POST", "/rooms", R"({"name":"a","mode":"x"})").error(), "400 unknown_mode");
  EXPECT_EQ(api->call("POST", "/rooms", R"({"name":"a\nb"})").error(), "400 bad_name");
  EXPECT_TRUE(api->agrees_with_openapi());
}

TEST_F(Matchmaker, ReloadsForLaterRoomsAndABadFileChangesNothing) {
  const std::string before = open_duel("before");
  write_duel("cake");
  EXPECT_EQ(api->call("POST", "/reload").status, 200);

  folder.write("rules.lua", "function on_start(");
  const ApiAnswer refused = api->call("POST", "/reload");
  EXPECT_EQ(refused.error(), "400 bad_settings");
  EXPECT_THAT(refused.message(), HasSubstr("rules.lua:1"));

  EXPECT_TRUE(shows_topic(open_duel("after"), "cake"));
  EXPECT_TRUE(shows_topic(before, "tea"));
  EXPECT_TRUE(api->agrees_with_openapi());
}

TEST_F(Matchmaker, GetsAResultThatItRefusedAtFirst) {
  finish_a_duel();
  backend.set_judge(StandInBackend::always(200));
  ASSERT_TRUE(eventually([&] { return server->metric("homing_results_posted_total") == 1; }));

  const StandInBackend::Post post = backend.posts().back();
  const auto result = nlohmann::json::parse(post.body);
  EXPECT_EQ(post.body, backend.posts().front().body);
  EXPECT_EQ(post.authorization, std::string("Bearer ") + kResultsSecret);
  EXPECT_EQ(result["room"], "final");
  EXPECT_EQ(result["mode"], "duel");
  EXPECT_EQ(result["players"][0]["name"], "Ada");
  EXPECT_EQ(result["result"], R"({"loser":"Ada"})"_json);
  EXPECT_GE(server->metric("homing_result_failed_tries_total"), 1);
  EXPECT_THAT(server->log(),
              Not(testing::AnyOf(HasSubstr(kResultsSecret), HasSubstr(kAdminSecret))));

  api->note_result(post.body);
  EXPECT_TRUE(api->agrees_with_openapi());
}

TEST_F(Matchmaker, GetsAResultFromTheServerThatFollowsAKilledOne) {
  finish_a_duel();
  server->process().signal(SIGKILL);
  server->process().wait();

  backend.set_judge(StandInBackend::always(200));
  start();
  ASSERT_TRUE(eventually([&] { return server->metric("homing_results_posted_total") == 1; }));
  EXPECT_EQ(backend.posts().back().body, backend.posts().front().body);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path() / "state/results"));
}

}  // namespace
}  // namespace homing::test
