#include "ops/results.hpp"

#include <gmock/gmock.h>
#include <sys/socket.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "end-to-end/support/certificates.hpp"
#include "end-to-end/support/process.hpp"
#include "end-to-end/support/sockets.hpp"
#include "settings/load.hpp"
#include "unit/ops/captured_log.hpp"
#include "unit/ops/staged_monitor.hpp"
#include "unit/ops/stand_in_backend.hpp"

namespace homing {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using Post = StandInBackend::Post;

class Results : public testing::Test {
 protected:
  Results() { std::signal(SIGPIPE, SIG_IGN); }

  void TearDown() override {
    poster.reset();
    EXPECT_THAT(log.text(), Not(HasSubstr("s3cret")));
  }

  void start(const std::filesystem::path& state_directory = {}) {
    poster.reset();
    poster.emplace(settings, state_directory, counters, limits);
  }

  void post(const std::string& room) { poster->post(room, {.mode = "duel"}); }

  static bool reaches(const Counter& counter, std::uint64_t count) {
    return comes_true([&] { return counter >= count; });
  }

  [[nodiscard]] std::vector<std::filesystem::path> stored() const {
    return {std::filesystem::directory_iterator(state.path() / "results"), {}};
  }

  /// A backend that takes connections, and leaves the rest to the test.
  Descriptor listen_raw() {
    Descriptor listener = test::bind_socket(SOCK_STREAM);
    listen(listener.get(), 16);
    settings.url = "http://127.0.0.1:" + std::to_string(test::local_port(listener));
    return listener;
  }

  /// Returns once the poster has hung up.
  static void answer_endlessly(const Descriptor& listener, std::string text,
                               const std::string& more) {
    const Descriptor caller(accept(listener.get(), nullptr, nullptr));
    ASSERT_TRUE(caller.valid());
    for (std::size_t total = 0; send(caller.get(), text.data(), text.size(), 0) > 0; text = more) {
      ASSERT_LT(total += text.size(), 64U << 20U);
    }
  }

  CapturedLog log;
  test::ScratchFolder state;
  ServerCounters counters;
  StandInBackend backend;
  ResultsSettings settings{.url = backend.url() + "?key=s3cret", .token = "s3cret"};
  ResultLimits limits{.first_pause = 4ms, .longest_pause = 20ms, .adoption_interval = 10ms};
  std::optional<ResultPoster> poster;
};

TEST_F(Results, ArePostedWithTheCredentialAndAnId) {
  start();
  poster->post("部屋",
               {"duel",
                {{"Ada", 7, "red", ValueTable{{"sub", "user-1"}, {"mail", "a@b"}}}, {"Bo", -1}},
                ValueTable{{"winner", "Ada"}}});
  ASSERT_TRUE(reaches(counters.results_posted, 1));

  const Post post = backend.posts().at(0);
  nlohmann::json body = nlohmann::json::parse(post.body);
  EXPECT_EQ(post.authorization, "Bearer s3cret");
  EXPECT_EQ(post.content_type, "application/json");
  EXPECT_THAT(post.idempotency_key, SizeIs(36));
  EXPECT_EQ(body["id"], post.idempotency_key);
  EXPECT_THAT(body["finished_at"].get<std::string>(),
              testing::MatchesRegex("....-..-..T..:..:..Z"));
  body.erase("id");
  body.erase("finished_at");
  EXPECT_EQ(body, R"({"room":"部屋","mode":"duel","result":{"winner":"Ada"},"players":[
      {"name":"Ada","score":7,"team":"red","sub":"user-1"},
      {"name":"Bo","score":-1,"team":null,"sub":null}]})"_json);
  EXPECT_EQ(counters.results_waiting, 0U);
}

TEST_F(Results, AnEmptyOneIsAnObjectWithAnIdOfItsOwn) {
  start();
  for (const Value& empty : {Value{}, Value{ValueList{}}, Value{ValueTable{}}}) {
    poster->post("a", {.result = empty});
  }
  ASSERT_TRUE(reaches(counters.results_posted, 3));

  std::set<std::string> ids;
  for (const Post& post : backend.posts()) {
    EXPECT_THAT(post.body, testing::EndsWith(R"("players":[],"result":{}})"));
    ids.insert(post.idempotency_key);
  }
  EXPECT_THAT(ids, SizeIs(3));
}

TEST_F(Results, AreRetriedUnchangedThroughEveryKindOfRefusal) {
  backend.set_judge([tries = 0](const Post&) mutable {
    return std::array{500, 400, 401, 404, 409, 429, 204}.at(tries++);
  });
  start();
  post("a");
  ASSERT_TRUE(reaches(counters.results_posted, 1));

  ASSERT_THAT(backend.posts(), SizeIs(7));
  EXPECT_THAT(backend.posts(), testing::Each(testing::Field(&Post::body, backend.posts()[0].body)));
  EXPECT_EQ(counters.result_failed_tries, 6U);
  EXPECT_THAT(log.text(), HasSubstr("failed: HTTP 500"));
}

TEST_F(Results, PausesBetweenTriesGrow) {
  std::vector<Time> times;
  backend.set_judge([&times](const Post&) {
    times.push_back(Time::clock::now());
    return times.size() < 7 ? 503 : 200;
  });
  limits.longest_pause = 1min;
  start();
  post("a");
  ASSERT_TRUE(reaches(counters.results_posted, 1));

  EXPECT_GE(times.at(6) - times.at(5), limits.first_pause * 32 / 2);
}

TEST_F(Results, ThoseThatAreAlwaysRefusedDoNotHoldUpOthers) {
  backend.set_judge(
      [](const Post& post) { return post.body.find("poison") != std::string::npos ? 422 : 200; });
  limits = {.tries_at_once = 1, .first_pause = 0ms};
  start();
  post("poison-1");
  post("poison-2");
  ASSERT_TRUE(reaches(counters.result_failed_tries, 4));
  post("good");

  ASSERT_TRUE(reaches(counters.results_posted, 1));
  EXPECT_EQ(counters.results_waiting, 2U);
}

TEST_F(Results, ARedirectIsNotFollowed) {
  const StandInBackend elsewhere;
  backend.redirect_to(elsewhere.url());
  start();
  post("a");

  ASSERT_TRUE(reaches(counters.result_failed_tries, 2));
  EXPECT_THAT(elsewhere.posts(), IsEmpty());
  EXPECT_THAT(log.text(), HasSubstr("HTTP 307, and no redirect is followed"));
}

TEST_F(Results, GoOverHttpsOnlyToATrustedCertificateWithTheRightName) {
  const Certificate authority = test::issue_certificate({.name = "authority"});
  const StandInBackend secure(StandInBackend::always(200),
                              test::issue_certificate({.name = "elsewhere", .issuer = &authority}));
  const std::string by_name = "https://localhost" + secure.url().substr(secure.url().rfind(':'));
  const std::string trusted = state.write("authority.pem", authority.chain);

  for (const ResultsSettings& refused :
       {ResultsSettings{.url = secure.url()}, {.url = by_name, .ca_file = trusted}}) {
    ServerCounters own;
    ResultPoster(refused, {}, own).post("a", {});
    EXPECT_EQ(own.results_dropped, 1U) << refused.url;
  }
  EXPECT_THAT(secure.posts(), IsEmpty());

  settings = {.url = secure.url(), .ca_file = trusted};
  start();
  post("a");
  EXPECT_TRUE(reaches(counters.results_posted, 1));
}

TEST_F(Results, ABackendThatHangsFailsTheTry) {
  const Descriptor listener = listen_raw();
  limits.try_time = 20ms;
  start();
  post("a");

  ASSERT_TRUE(reaches(counters.result_failed_tries, 2));
  EXPECT_THAT(log.text(), HasSubstr("timed out"));
}

TEST_F(Results, AnEndlessAnswerIsCutOffAndItsStatusCounts) {
  const Descriptor listener = listen_raw();
  limits.try_time = 1h;
  start();
  post("a");

  answer_endlessly(listener, "HTTP/1.1 503 No\r\n", "X-More: " + std::string(999, 'a') + "\r\n");
  answer_endlessly(listener, "HTTP/1.1 200 OK\r\n\r\n", std::string(999, 'a'));
  EXPECT_TRUE(reaches(counters.results_posted, 1));
  EXPECT_EQ(counters.result_failed_tries, 1U);
}

TEST_F(Results, ShutdownMakesALastTry) {
  backend.set_judge(StandInBackend::always(503));
  limits = {.first_pause = 1h, .longest_pause = 1h, .shutdown_time = 1h};
  start();
  post("a");
  ASSERT_TRUE(reaches(counters.result_failed_tries, 1));
  backend.set_judge(StandInBackend::always(200));
  poster.reset();

  EXPECT_EQ(counters.results_posted, 1U);
}

TEST_F(Results, ShutdownLeavesABackendThatHangsAndLogsWhatIsLost) {
  const Descriptor listener = listen_raw();
  limits = {.try_time = 1h, .shutdown_time = 20ms};
  start();
  const std::string story(5000, 'x');
  poster->post("a", {.result = ValueTable{{"story", story + "\x1b\u202E"}}});
  poster.reset();

  EXPECT_THAT(log.text(), HasSubstr(R"(the server is stopping: {"id":")"));
  EXPECT_THAT(log.text(), HasSubstr(story + R"(\u001b\u202e"}})"));
  EXPECT_EQ(counters.results_dropped, 1U);
}

TEST_F(Results, PastTheLimitTheOldestIsLoggedAndDropped) {
  backend.set_judge(StandInBackend::always(503));
  limits.waiting = 2;
  start(state.path());
  for (const std::string room : {"first", "second", "third"}) {
    post(room);
    ASSERT_TRUE(comes_true([&] {
      return std::ranges::any_of(backend.posts(), [&](const Post& post) {
        return post.body.find(room) != std::string::npos;
      });
    }));
  }

  EXPECT_THAT(log.text(), HasSubstr("too many are waiting: " + backend.posts()[0].body));
  EXPECT_EQ(counters.results_dropped, 1U);
  EXPECT_EQ(counters.results_waiting, 2U);
  EXPECT_THAT(stored(), SizeIs(2));
}

TEST_F(Results, AreOnDiskBeforeTheFirstTryAndGoOutUnchangedAfterARestart) {
  backend.set_judge([this](const Post& post) {
    EXPECT_EQ(test::read_file(state.path() / "results" / (post.idempotency_key + ".json")),
              post.body);
    return 503;
  });
  start(state.path());
  post("a");
  poster.reset();
  ASSERT_THAT(backend.posts(), Not(IsEmpty()));

  backend.set_judge(StandInBackend::always(200));
  start(state.path());
  ASSERT_TRUE(reaches(counters.results_posted, 1));
  EXPECT_EQ(backend.posts().back().body, backend.posts().front().body);
  EXPECT_EQ(counters.results_dropped, 0U);
  EXPECT_THAT(stored(), IsEmpty());
}

TEST_F(Results, ADamagedFileIsSetAsideAndTheOthersArePosted) {
  std::filesystem::create_directory(state.path() / "results");
  state.write("results/cut.json", R"({"id":"cut","resu)");
  state.write("results/empty.partial", "");
  state.write("results/copy.json", R"({"id":"edited","result":{}})");
  state.write("results/deep.json", std::string(200000, '['));
  state.write("results/edited.json", "\xEF\xBB\xBF{\"id\":\"edited\",\r\n\"result\":{}}\r\n");
  state.write("results/unnamed.partial", R"({"id":"unnamed","result":{}})");
  state.write("results/notes.txt", "not ours");
  start(state.path());
  ASSERT_TRUE(reaches(counters.results_posted, 2));
  poster.reset();

  std::set<std::string> names;
  for (const std::filesystem::path& file : stored()) {
    names.insert(file.filename());
  }
  EXPECT_THAT(names, testing::ElementsAre("copy.damaged", "cut.damaged", "deep.damaged",
                                          "empty.damaged", "notes.txt"));
  EXPECT_THAT(log.text(), HasSubstr(R"("cut": it is damaged, and is set aside as)"));
  EXPECT_THAT(backend.posts(),
              testing::Each(testing::Field(&Post::body, testing::StartsWith("{"))));
  EXPECT_EQ(counters.results_dropped, 4U);
}

TEST_F(Results, AServerThatSharesTheFolderTakesOnlyWhatAStoppedOneLeft) {
  backend.set_judge(StandInBackend::always(503));
  start(state.path());
  post("first");
  ASSERT_TRUE(reaches(counters.result_failed_tries, 1));

  const StandInBackend other_backend;
  ServerCounters other_counters;
  ResultPoster other({.url = other_backend.url()}, state.path(), other_counters, limits);
  other.post("second", {});
  ASSERT_TRUE(reaches(other_counters.results_posted, 1));
  ASSERT_TRUE(reaches(counters.result_failed_tries, counters.result_failed_tries + 5));
  EXPECT_THAT(other_backend.posts(), SizeIs(1));

  poster.reset();
  ASSERT_TRUE(reaches(other_counters.results_posted, 2));
  EXPECT_EQ(other_backend.posts().at(1).body, backend.posts().at(0).body);
}

TEST_F(Results, ArePostedThoughTheDiskRefusesThem) {
  start(state.path());
  std::filesystem::remove(state.path() / "results");
  state.write("results", "a file in the folder's place");
  post("a");

  ASSERT_TRUE(reaches(counters.results_posted, 1));
  EXPECT_THAT(log.text(), HasSubstr("waits only in memory"));
}

TEST_F(Results, WithoutAUrlAreLoggedAndNotStored) {
  settings.url.clear();
  start(state.path());
  post("a");

  EXPECT_THAT(log.text(), HasSubstr(R"("room":"a","mode":"duel")"));
  EXPECT_TRUE(std::filesystem::is_empty(state.path()));
}

TEST_F(Results, BadSettingsAreNamedAtOnce) {
  const std::string file = state.write("plain", "no certificate");
  const auto problem = [this](const ResultsSettings& bad, const std::string& folder = "") {
    try {
      const ResultPoster refused(bad, folder, counters);
      return std::string();
    } catch (const SettingsError& error) {
      return std::string(error.what());
    }
  };
  EXPECT_THAT(problem({.url = "127.0.0.1/results"}), HasSubstr("must start with http://"));
  EXPECT_THAT(problem({.url = "http://127.0.0.1:99999/"}), HasSubstr("results.url is not a URL"));
  EXPECT_THAT(problem({.url = backend.url(), .token = "a\r\nb"}), HasSubstr("results.token"));
  EXPECT_THAT(problem({.url = backend.url(), .ca_file = file}), HasSubstr("results.ca_file"));
  EXPECT_THAT(problem(settings, file), HasSubstr("cannot keep results"));
}

}  // namespace
}  // namespace homing
