#include <gmock/gmock.h>
#include <sys/socket.h>

#include "end-to-end/support/sockets.hpp"
#include "ops/admin.hpp"
#include "ops/results.hpp"
#include "unit/ops/api_caller.hpp"
#include "unit/ops/captured_log.hpp"
#include "unit/ops/staged_monitor.hpp"
#include "unit/ops/stand_in_backend.hpp"
#include "unit/ops/stand_in_control.hpp"

namespace homing {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using Code = ControlError::Code;

constexpr const char* kAdminToken = "an-admin-token";
constexpr const char* kRoomBody = R"({"name":"m1","mode":"duel"})";

struct GuardedRoute {
  const char* method;
  const char* path;
  const char* body = "";
};

constexpr auto kGuardedRoutes = std::to_array<GuardedRoute>({{"POST", "/rooms", kRoomBody},
                                                             {"GET", "/rooms/m1"},
                                                             {"DELETE", "/rooms/m1"},
                                                             {"DELETE", "/rooms/m1/players/3"},
                                                             {"POST", "/reload"}});

class AdminApi : public testing::Test {
 protected:
  void TearDown() override { EXPECT_TRUE(api.agrees_with_openapi()); }

  static Settings with_token(const std::string& token) {
    return {.server = {.admin_port = 0}, .admin = {.token = token}};
  }

  /// The head of a request with the token, but for its blank line.
  static Descriptor begin(const HttpServer& server, const std::string& request) {
    Descriptor caller = test::connect_socket(SOCK_STREAM, server.port());
    say(caller, request + " HTTP/1.1\r\nAuthorization: Bearer " + kAdminToken + "\r\n");
    return caller;
  }

  static void say(const Descriptor& caller, std::string_view bytes) {
    EXPECT_EQ(send(caller.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL), std::ssize(bytes));
  }

  Descriptor begin_held_reload(const HttpServer& server) {
    control.set_mood(StandInControl::Mood::holding);
    Descriptor caller = begin(server, "POST /reload");
    say(caller, "\r\n");
    EXPECT_TRUE(comes_true([&] { return !control.calls().empty(); }));
    return caller;
  }

  CapturedLog log;
  StagedMonitor monitor;
  StandInControl control;
  HttpServer admin = serve_admin_port(with_token(kAdminToken), monitor, control);
  ApiCaller api{admin.port(), kAdminToken};
};

TEST_F(AdminApi, OpensARoomAndSaysWhereItIs) {
  const ApiAnswer opened = api.call("POST", "/rooms", kRoomBody);

  EXPECT_EQ(opened.status, 201);
  EXPECT_EQ(opened.headers["location"], "/rooms/m1");
  EXPECT_EQ(opened.json()["mode"], "duel");
  EXPECT_EQ(api.call("POST", "/rooms", R"({"name":"m2","mode":null})").json()["mode"], "default");
  EXPECT_THAT(control.calls(), ElementsAre("open m1 in duel", "open m2 in "));
}

TEST_F(AdminApi, DescribesARoomWithItsPlayersAndProperties) {
  const nlohmann::json room = api.call("GET", "/rooms/m1?pretty").json();

  EXPECT_EQ(room["players"], R"([
      {"ship":3,"name":"Ada","sub":"user-1","team":"red","score":7,"alive":true,"connected":true},
      {"ship":4,"name":"Bo","sub":null,"team":null,"score":0,"alive":false,"connected":false}])"_json);
  EXPECT_EQ(room["properties"], R"({"time":1.5,"topic":"\uFFFD"})"_json);
}

TEST_F(AdminApi, TheLocationOfAnyNameLeadsBackToIt) {
  for (const std::string name : {"a b+c", "部屋/players/3", "100%", "..", "?#"}) {
    const ApiAnswer opened = api.call("POST", "/rooms", nlohmann::json{{"name", name}}.dump());
    EXPECT_EQ(api.call("GET", opened.headers["location"]).json()["name"], name);
  }
  EXPECT_EQ(api.call("GET", "/rooms/a+b%2f").json()["name"], "a+b/");
}

TEST_F(AdminApi, LogsEachChangeButNoFailureAndNoToken) {
  api.call("POST", "/rooms", kRoomBody);
  api.call("DELETE", "/rooms/m1/players/3");
  api.call("DELETE", "/rooms/m%0A1");
  api.call("POST", "/reload");
  control.fail_next_with(Code::no_such_room);
  api.call("DELETE", "/rooms/absent");

  EXPECT_THAT(control.calls(), ElementsAre("open m1 in duel", "kick 3 from m1", "close m\n1",
                                           "reload", "close absent"));
  EXPECT_THAT(log.text(), HasSubstr(R"(127.0.0.1 opened room "m1" in mode "duel")"));
  EXPECT_THAT(log.text(), HasSubstr(R"(kicked ship 3 from room "m1")"));
  EXPECT_THAT(log.text(), HasSubstr(R"(closed room "m\x0a1")"));
  EXPECT_THAT(log.text(), HasSubstr("reloaded the settings"));
  EXPECT_THAT(log.text(), Not(HasSubstr("absent")));
  EXPECT_THAT(log.text(), Not(HasSubstr(kAdminToken)));
}

TEST_F(AdminApi, DoesNothingWithoutTheRightToken) {
  for (const char* header :
       {"Authorization: Bearer", "Authorization: Bearer an-admin-toke",
        "Authorization: Bearer an-admin-token2", "Authorization: Bearer AN-ADMIN-TOKEN",
        "Authorization:an-admin-token"}) {
    const ApiAnswer refused = api.call_without_token("POST", "/reload", "", {"-H", header});
    EXPECT_EQ(refused.error(), "401 unauthorized") << header;
  }
  EXPECT_THAT(control.calls(), IsEmpty());

  EXPECT_EQ(
      api.call_without_token("POST", "/reload", "", {"-H", "authorization: bearer  an-admin-token"})
          .status,
      200);
}

TEST_F(AdminApi, IsReadOnlyIfNoTokenIsSet) {
  const HttpServer read_only = serve_admin_port(with_token(""), monitor, control);
  ApiCaller caller(read_only.port(), "");

  for (const GuardedRoute& route : kGuardedRoutes) {
    const ApiAnswer answer = caller.call(route.method, route.path, route.body);
    EXPECT_EQ(std::to_string(answer.status) + " " + answer.body,
              route.method == std::string("GET") ? "404 try /healthz, /readyz, /metrics or /rooms\n"
                                                 : "405 the admin port is read-only\n");
  }
  EXPECT_THAT(control.calls(), IsEmpty());
}

TEST_F(AdminApi, TakesABodyHoweverItIsSent) {
  const std::vector<std::vector<std::string>> ways{
      {"-H", "Content-Type: application/json; charset=utf-8"},
      {"-H", "Content-Type:"},
      {"-H", "Transfer-Encoding: chunked"},
      {"-H", "Expect: 100-continue", "--expect100-timeout", "600"},
      {"--http2"},
      {"--http1.0"}};
  for (const std::vector<std::string>& flags : ways) {
    EXPECT_EQ(api.call("POST", "/rooms", kRoomBody, flags).status, 201) << flags.back();
  }
  api.call("POST", "/rooms",
           "\xEF\xBB\xBF{\r\n\t\"mode\": \"duel\",\r\n\t\"name\": \"m1\"\r\n}\r\n");

  EXPECT_EQ(control.calls(), std::vector<std::string>(ways.size() + 1, "open m1 in duel"));
}

TEST_F(AdminApi, NamesWhatIsWrongWithABody) {
  for (const auto& [body, error, cause] : std::vector<std::array<std::string, 3>>{
           {"", "400 bad_json", "end of input"},
           {"name=m1", "400 bad_json", "line 1, column 2"},
           {R"({"name":"m1"} x)", "400 bad_json", "column 15"},
           {"{\"name\":\"caf\xE9\"}", "400 bad_json", "UTF-8"},
           {std::string("\xFF\xFE{\0}\0", 6), "400 bad_json", "UTF-16"},
           {R"({"name":1e999})", "400 bad_json", "overflow"},
           {std::string(60000, '['), "400 bad_json", "nests over 16"},
           {R"({"name":"a","name":"b"})", "400 bad_json", "\"name\" twice"},
           {R"(["m1"])", "400 bad_body", "must be an object"},
           {R"({"mode":"duel"})", "400 bad_body", "\"name\" is missing"},
           {R"({"name":7})", "400 bad_body", "\"name\" must be a string, not number"},
           {R"({"name":"m1","mdoe":"duel"})", "400 bad_body", "unknown key \"mdoe\""},
           {std::string(70000, ' '), "413 too_large", "65536 bytes"}}) {
    const ApiAnswer answer = api.call("POST", "/rooms", body);
    EXPECT_EQ(answer.error(), error) << cause;
    EXPECT_THAT(answer.message(), HasSubstr(cause));
  }
  EXPECT_THAT(control.calls(), IsEmpty());
}

TEST_F(AdminApi, RefusesABadPathOrMethod) {
  for (const char* path : {"/rooms/100%", "/rooms/%4", "/rooms/%-1", "/rooms/m1/players/Ada",
                           "/rooms/m1/players/-1", "/rooms/m1/players/4294967299"}) {
    EXPECT_EQ(api.call("DELETE", path).error(), "400 bad_path") << path;
  }
  for (const char* path : {"/rooms/", "/rooms/m1/", "/rooms//players/3", "/rooms/m1/players/3/4"}) {
    EXPECT_EQ(api.call("DELETE", path).error(), "404 no_such_route") << path;
  }
  EXPECT_EQ(api.call("DELETE", "/rooms").headers["allow"], "GET, HEAD, POST");
  EXPECT_EQ(api.call("GET", "/reload").error(), "405 bad_method");
  EXPECT_THAT(control.calls(), IsEmpty());
}

TEST_F(AdminApi, RefusesALongBodyBeforeItIsSent) {
  const Descriptor caller = begin(admin, "POST /rooms");
  say(caller, "Expect: 100-continue\r\nContent-Length: 2000000\r\n\r\n");
  EXPECT_THAT(test::read_to_end(caller), StartsWith("HTTP/1.1 413"));
}

TEST_F(AdminApi, AnswersOthersWhileAnAnswerIsPendingAndNeverGivesItUpForThem) {
  const Descriptor waiting = begin_held_reload(admin);
  shutdown(waiting.get(), SHUT_WR);

  std::vector<Descriptor> idle(2 * HttpServer::kMaxConnections);
  std::ranges::generate(idle, [&] { return test::connect_socket(SOCK_STREAM, admin.port()); });
  EXPECT_EQ(api.call_without_token("GET", "/healthz").status, 200);

  control.release();
  EXPECT_THAT(test::read_to_end(waiting), StartsWith("HTTP/1.1 200"));
}

TEST(HttpServer, GivesUpOnAnAnswerThatNeverComes) {
  HttpServer::Respond kept;
  const HttpServer server(
      test::kLoopback, 0,
      {.answer = [&kept](const HttpRequest&,
                         const HttpServer::Respond& respond) { kept = respond; },
       .explain = [](const HttpError& error) { return HttpResponse{error.status, error.code}; },
       .answer_time = std::chrono::milliseconds(10)});

  const test::HttpReply reply = test::http_get(server.port(), "/");
  EXPECT_EQ(reply.status, 503);
  EXPECT_EQ(reply.body, "timed_out");
}

TEST_F(AdminApi, AReplyMayComeAfterThePortHasClosed) {
  Descriptor waiting;
  {
    const HttpServer brief = serve_admin_port(with_token(kAdminToken), monitor, control);
    waiting = begin_held_reload(brief);
  }
  control.release();

  EXPECT_EQ(test::read_to_end(waiting), "");
  EXPECT_THAT(log.text(), HasSubstr("reloaded the settings"));
}

TEST_F(AdminApi, DoesAllThatTheOpenApiFileSaysAndNoMore) {
  for (const char* path : {"/healthz", "/readyz", "/metrics", "/rooms"}) {
    EXPECT_EQ(api.call_without_token("GET", path).status, 200) << path;
  }
  monitor.stage({StagedMonitor::room("stuck", 0, Time{})});
  api.call_without_token("GET", "/healthz");
  api.call_without_token("GET", "/readyz");

  const auto [open, describe, close, kick, reload] = kGuardedRoutes;
  for (const auto& [route, code, error] : std::vector<std::tuple<GuardedRoute, Code, std::string>>{
           {open, Code::bad_name, "400 bad_name"},
           {open, Code::unknown_mode, "400 unknown_mode"},
           {open, Code::room_exists, "409 room_exists"},
           {open, Code::too_many_rooms, "503 too_many_rooms"},
           {open, Code::shutting_down, "503 shutting_down"},
           {describe, Code::no_such_room, "404 no_such_room"},
           {close, Code::no_such_room, "404 no_such_room"},
           {kick, Code::no_such_player, "404 no_such_player"},
           {reload, Code::bad_settings, "400 bad_settings"}}) {
    control.fail_next_with(code);
    const ApiAnswer answer = api.call(route.method, route.path, route.body);
    EXPECT_EQ(answer.error(), error);
    EXPECT_EQ(answer.message(), "the cause");
  }
  for (const GuardedRoute& route : kGuardedRoutes) {
    control.set_mood(StandInControl::Mood::replying);
    api.call(route.method, route.path, route.body);
    api.call_without_token(route.method, route.path, route.body);
    control.set_mood(StandInControl::Mood::dropping);
    EXPECT_EQ(api.call(route.method, route.path, route.body).error(), "503 shutting_down");
  }
  for (const std::string& body : {std::string("{"), std::string("{}"), std::string(70000, ' ')}) {
    api.call("POST", "/rooms", body);
  }
  api.call("GET", "/rooms/%");
  api.call("DELETE", "/rooms/%");
  api.call("DELETE", "/rooms/m1/players/x");
  api.call("PUT", "/rooms");
  api.call("GET", "/");

  const StandInBackend backend;
  ResultPoster({.url = backend.url()}, {}, monitor.counters).post("m1", {"duel", {{"Ada", 3}}});
  api.note_result(backend.posts().at(0).body);

  EXPECT_TRUE(api.agrees_with_openapi(true));
}

}  // namespace
}  // namespace homing
