#include "ops/results.hpp"

#include <fmt/chrono.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "ops/http_client.hpp"
#include "ops/log.hpp"
#include "ops/result_folder.hpp"
#include "settings/load.hpp"
#include "settings/text.hpp"
#include "world/value_json.hpp"

namespace homing {
namespace {

/// A UUID of version 4.
std::string new_result_id() {
  std::random_device random;
  return fmt::format("{:08x}-{:04x}-4{:03x}-{:04x}-{:04x}{:08x}", random(), random() & 0xFFFFU,
                     random() & 0xFFFU, (random() & 0x3FFFU) | 0x8000U, random() & 0xFFFFU,
                     random());
}

/// Lua cannot tell an empty table from an empty list, and a backend should not have to.
nlohmann::json outcome_json(const Value& outcome) {
  const nlohmann::json json = outcome;
  return json.empty() ? nlohmann::json::object() : json;
}

/// It is all ASCII, so that a player's text cannot act on a terminal when it is logged.
std::string result_body(const std::string& id, const std::string& room, const MatchResult& match) {
  using Json = nlohmann::ordered_json;
  Json players = Json::array();
  for (const PlayerResult& player : match.players) {
    const std::string_view subject = player.claims["sub"].text_or("");
    players.push_back({{"name", player.name},
                       {"score", player.score},
                       {"team", player.team.empty() ? Json() : Json(player.team)},
                       {"sub", subject.empty() ? Json() : Json(subject)}});
  }
  const Json body{{"id", id},
                  {"room", room},
                  {"mode", match.mode},
                  {"finished_at", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                  {"players", std::move(players)},
                  {"result", outcome_json(match.result)}};
  return body.dump(-1, ' ', true, Json::error_handler_t::replace);
}

HttpCall call_to_backend(const ResultsSettings& settings, const ResultLimits& limits) {
  if (const std::optional<std::string> problem = url_problem(settings.url)) {
    throw SettingsError("results.url " + *problem);
  }
  if (!settings.ca_file.empty() && !holds_authorities(settings.ca_file)) {
    throw SettingsError("results.ca_file: cannot read a PEM certificate from " +
                        quote_text(settings.ca_file));
  }
  if (!is_printable_text(settings.token)) {
    throw SettingsError("results.token must be one line of text");
  }
  HttpCall call{.method = "POST",
                .url = settings.url,
                .ca_file = settings.ca_file,
                .time_limit = limits.try_time};
  if (!settings.token.empty()) {
    call.headers.push_back("Authorization: Bearer " + settings.token);
  }
  return call;
}

/// Without the answer's body, which may repeat the credential.
std::string why_refused(const HttpOutcome& outcome) {
  if (outcome.status < 300) {
    return quote_text(outcome.error);
  }
  return fmt::format("HTTP {}{}", outcome.status,
                     outcome.status < 400 ? ", and no redirect is followed" : "");
}

struct WaitingResult {
  std::string id;
  std::string body;
  bool is_saved = false;
  bool is_being_tried = false;
  bool had_last_try = false;
  unsigned failures = 0;
  Time due{};
};

/// Oldest first.
struct ResultList {
  void push(WaitingResult result) {
    bytes += result.body.size();
    results.push_back(std::move(result));
  }

  WaitingResult take(const std::deque<WaitingResult>::iterator& place) {
    WaitingResult result = std::move(*place);
    results.erase(place);
    bytes -= result.body.size();
    return result;
  }

  [[nodiscard]] bool is_full(const ResultLimits& limits) const {
    return results.size() >= limits.waiting || bytes >= limits.waiting_bytes;
  }

  std::deque<WaitingResult> results;
  std::size_t bytes = 0;
};

std::optional<ResultFolder> open_result_folder(const std::filesystem::path& state_directory,
                                               const ResultLimits& limits) {
  if (state_directory.empty()) {
    return std::nullopt;
  }
  try {
    return ResultFolder(state_directory / "results", limits.waiting_bytes);
  } catch (const std::system_error& error) {
    throw SettingsError(
        fmt::format("cannot keep results in the state directory: {}", error.what()));
  }
}

}  // namespace

class ResultPoster::Queue {
 public:
  Queue(const ResultsSettings& settings, const std::filesystem::path& state_directory,
        ServerCounters& counters, const ResultLimits& limits)
      : limits_(limits),
        counters_(counters),
        call_(call_to_backend(settings, limits)),
        folder_(open_result_folder(state_directory, limits)),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void add(WaitingResult result) {
    ++counters_.results_waiting;
    std::unique_lock lock(mutex_);
    if (arrivals_.is_full(limits_)) {
      lock.unlock();
      return give_up(result, "results come faster than they can be stored");
    }
    arrivals_.push(std::move(result));
    client_.wake();
  }

 private:
  void run(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { client_.wake(); });
    for (Time next_adoption{}; !stop.stop_requested();) {
      if (Time::clock::now() >= next_adoption) {
        adopt_abandoned();
        next_adoption = Time::clock::now() + limits_.adoption_interval;
      }
      take_arrivals();
      start_tries(
          [now = Time::clock::now()](const WaitingResult& each) { return each.due <= now; });
      wait_until(std::min(next_adoption, next_due()));
    }
    take_arrivals();
    make_last_tries();
    abandon_the_rest();
  }

  void adopt_abandoned() {
    if (!folder_) {
      return;
    }
    for (const std::string& id : folder_->others()) {
      try {
        if (auto body = waiting_.is_full(limits_) ? std::nullopt : folder_->adopt(id)) {
          spdlog::info("taking up result {}, which a stopped server left", id);
          waiting_.push({.id = id, .body = *std::move(body), .is_saved = true});
          ++counters_.results_waiting;
        }
      } catch (const std::runtime_error& error) {
        spdlog::error("cannot post the stored result {}: {}", quote_for_log(id), error.what());
        ++counters_.results_dropped;
      }
    }
  }

  void take_arrivals() {
    ResultList taken;
    {
      const std::scoped_lock lock(mutex_);
      std::swap(taken, arrivals_);
    }
    for (WaitingResult& result : taken.results) {
      while (waiting_.is_full(limits_)) {
        const WaitingResult oldest = waiting_.take(waiting_.results.begin());
        forget(oldest);
        give_up(oldest, "too many are waiting");
      }
      save(result);
      waiting_.push(std::move(result));
    }
  }

  /// Those that have failed least go first, so that no number of bad ones keeps a new one back.
  template <typename IsReady>
  void start_tries(const IsReady& is_ready) {
    while (client_.calls_under_way() < limits_.tries_at_once) {
      WaitingResult* best = nullptr;
      for (WaitingResult& result : waiting_.results) {
        if (!result.is_being_tried && is_ready(result) &&
            (best == nullptr || result.failures < best->failures)) {
          best = &result;
        }
      }
      if (best == nullptr) {
        return;
      }
      best->is_being_tried = true;
      best->had_last_try = is_stopping_;
      HttpCall call = call_;
      call.json = best->body;
      call.headers.push_back("Idempotency-Key: " + best->id);
      client_.start(best->id, call);
    }
  }

  [[nodiscard]] Time next_due() const {
    Time earliest = Time::max();
    if (client_.calls_under_way() < limits_.tries_at_once) {
      for (const WaitingResult& result : waiting_.results) {
        earliest = result.is_being_tried ? earliest : std::min(earliest, result.due);
      }
    }
    return earliest;
  }

  void wait_until(Time time) {
    const auto patience = std::chrono::ceil<std::chrono::milliseconds>(time - Time::clock::now());
    for (const HttpOutcome& outcome :
         client_.wait(std::max(patience, std::chrono::milliseconds(0)))) {
      const auto result = std::ranges::find(waiting_.results, outcome.tag, &WaitingResult::id);
      if (result == waiting_.results.end()) {
        continue;  // It was dropped meanwhile.
      }
      // The status counts, however the rest of the answer went.
      if (outcome.status / 100 == 2) {
        forget(waiting_.take(result));
        spdlog::info("posted result {}", outcome.tag);
        --counters_.results_waiting;
        ++counters_.results_posted;
      } else {
        note_failure(*result, why_refused(outcome));
      }
    }
  }

  void note_failure(WaitingResult& result, const std::string& problem) {
    const Duration pause = std::min(limits_.first_pause * (1U << std::min(result.failures, 20U)),
                                    limits_.longest_pause);
    const Duration jitter{
        std::uniform_int_distribution<Duration::rep>(0, pause.count() / 2)(random_)};
    result.due = Time::clock::now() + pause - jitter;
    result.is_being_tried = false;
    // Tries 1, 2, 4 and so on are logged, so that a long outage does not flood the log.
    if (std::has_single_bit(++result.failures) && !is_stopping_) {
      spdlog::warn("try {} to post result {} failed: {}; it will be tried again", result.failures,
                   result.id, problem);
    }
    save(result);
    ++counters_.result_failed_tries;
  }

  void make_last_tries() {
    is_stopping_ = true;
    const Time deadline = Time::clock::now() + limits_.shutdown_time;
    while (Time::clock::now() < deadline) {
      start_tries([](const WaitingResult& each) { return !each.had_last_try; });
      if (client_.calls_under_way() == 0) {
        return;
      }
      wait_until(deadline);
    }
  }

  void abandon_the_rest() {
    std::size_t saved = 0;
    for (const WaitingResult& result : waiting_.results) {
      saved += result.is_saved ? 1 : 0;
      if (!result.is_saved) {
        give_up(result, "the server is stopping");
      }
    }
    if (saved > 0) {
      spdlog::warn("results left in the state directory for the next start: {}", saved);
    }
  }

  /// One that the disk refuses is posted all the same, and offered again after each failed try.
  void save(WaitingResult& result) {
    if (!folder_ || result.is_saved) {
      return;
    }
    try {
      folder_->save(result.id, result.body);
      result.is_saved = true;
    } catch (const std::system_error& error) {
      if (result.failures == 0) {
        spdlog::error("cannot store result {}, so it waits only in memory: {}", result.id,
                      error.what());
      }
    }
  }

  void forget(const WaitingResult& result) {
    if (folder_) {
      folder_->remove(result.id);
    }
  }

  void give_up(const WaitingResult& result, std::string_view why) const {
    spdlog::error("a result is lost, because {}: {}", why, result.body);
    --counters_.results_waiting;
    ++counters_.results_dropped;
  }

  const ResultLimits limits_;
  ServerCounters& counters_;
  const HttpCall call_;  ///< What every try has in common.
  HttpClient client_;

  std::mutex mutex_;
  ResultList arrivals_;

  // Only the thread touches these.
  std::optional<ResultFolder> folder_;
  ResultList waiting_;
  std::minstd_rand random_{std::random_device()()};
  bool is_stopping_ = false;

  std::jthread thread_;
};

ResultPoster::ResultPoster(const ResultsSettings& settings,
                           const std::filesystem::path& state_directory, ServerCounters& counters,
                           const ResultLimits& limits)
    : queue_(settings.url.empty()
                 ? nullptr
                 : std::make_unique<Queue>(settings, state_directory, counters, limits)) {}

ResultPoster::~ResultPoster() = default;

void ResultPoster::post(std::string room, MatchResult result) {
  const std::string id = new_result_id();
  std::string body = result_body(id, room, result);
  if (queue_) {
    spdlog::info("room {} has finished its match, with result {}", quote_for_log(room), id);
    queue_->add({.id = id, .body = std::move(body)});
  } else {
    spdlog::info("a match has finished, and results.url is not set: {}", body);
  }
}

}  // namespace homing
