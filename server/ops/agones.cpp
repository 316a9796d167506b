#include "ops/agones.hpp"

#include <httplib.h>
#include <spdlog/spdlog.h>

#include <charconv>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

#include "ops/log.hpp"
#include "settings/load.hpp"

namespace homing {
namespace {

constexpr std::chrono::milliseconds kAgonesRound{500};
constexpr std::chrono::seconds kSidecarPatience{2};

/// Calls to the sidecar's REST interface. Each path's failure is logged once, until it mends.
class SidecarCalls {
 public:
  explicit SidecarCalls(int port) : client_("localhost", port) {
    client_.set_connection_timeout(kSidecarPatience);
    client_.set_read_timeout(kSidecarPatience);
    client_.set_write_timeout(kSidecarPatience);
  }

  /// The reply's body, or nothing if the call failed.
  std::optional<std::string> call(const char* method, const std::string& path,
                                  const nlohmann::json& body = nlohmann::json::object()) {
    if (cancelled_) {
      return std::nullopt;
    }
    httplib::Request request;
    request.method = method;
    request.path = path;
    if (request.method != "GET") {
      request.body = body.dump();
      request.set_header("Content-Type", "application/json");
    }

    const httplib::Result reply = client_.send(request);
    if (reply && reply->status == 200) {
      failing_.erase(path);
      return reply->body;
    }
    if (failing_.insert(path).second && !cancelled_) {
      spdlog::warn("Agones: {} {} failed and will be tried again: {}", method, path,
                   reply ? quote_for_log(reply->body) : "the sidecar does not answer");
    }
    return std::nullopt;
  }

  /// From any thread.
  void cancel() {
    cancelled_ = true;
    client_.stop();
  }

 private:
  httplib::Client client_;
  std::set<std::string> failing_;
  std::atomic<bool> cancelled_ = false;
};

std::string string_in(const nlohmann::json& document, const char* pointer) {
  const nlohmann::json::json_pointer place(pointer);
  return document.contains(place) && document[place].is_string()
             ? document[place].get<std::string>()
             : "";
}

/// Brings what Agones knows up to date, a round at a time. What fails is left for the next round.
class AgonesReporter {
 public:
  AgonesReporter(SidecarCalls& sidecar, const AgonesSettings& settings, const Monitor& monitor)
      : sidecar_(sidecar), empty_limit_(from_seconds(settings.empty_seconds)), monitor_(monitor) {}

  void run_round() {
    if (!monitor_.ticking(std::chrono::steady_clock::now()) || !sidecar_.call("POST", "/health")) {
      return;
    }
    publish_fingerprint();
    publish_counters();
    read_allocation();
    become_ready();
    shut_down_if_deserted();
  }

 private:
  void publish_fingerprint() {
    annotated_ =
        annotated_ || sidecar_.call("PUT", "/metadata/annotation",
                                    {{"key", "fingerprint"}, {"value", monitor_.fingerprint()}});
  }

  void publish_counters() {
    const std::vector<RoomStatus> rooms = monitor_.rooms();
    std::size_t players = 0;
    for (const RoomStatus& room : rooms) {
      players += room.players;
    }
    publish_counter("players", players);
    publish_counter("rooms", rooms.size());
  }

  void publish_counter(const std::string& name, std::size_t value) {
    if (counters_[name] != value) {
      // A call that failed may still have been applied, so it leaves the value unknown.
      const auto reply =
          sidecar_.call("PATCH", "/v1beta1/counters/" + name, {{"count", std::to_string(value)}});
      counters_[name] = reply ? std::optional(value) : std::nullopt;
    }
  }

  void read_allocation() {
    const auto body = sidecar_.call("GET", "/gameserver");
    const auto server = nlohmann::json::parse(body.value_or(""), nullptr, false);
    if (string_in(server, "/status/state") != "Allocated") {
      return;
    }
    // A server may be allocated again, for players who are still on their way.
    std::string stamp = string_in(server, "/object_meta/annotations/agones.dev~1last-allocated");
    if (allocation_ != stamp) {
      spdlog::info("Agones: allocated");
      allocation_ = std::move(stamp);
      wanted_at_ = std::chrono::steady_clock::now();
    }
  }

  void become_ready() {
    // An allocation's answer must carry the fingerprint. And if only the reply to /ready was lost,
    // asking again would undo an allocation.
    if (ready_ || !annotated_ || monitor_.draining() || (asked_ready_ && allocation_)) {
      return;
    }
    asked_ready_ = true;
    ready_ = sidecar_.call("POST", "/ready").has_value();
    if (ready_) {
      spdlog::info("Agones: ready");
    }
  }

  void shut_down_if_deserted() {
    const Time now = std::chrono::steady_clock::now();
    const std::uint64_t joins = monitor_.counters.joins;
    if (std::exchange(joins_, joins) != joins || monitor_.lobby().seats > 0) {
      wanted_at_ = now;
    } else if (allocation_ && !shut_down_ && now - wanted_at_ >= empty_limit_) {
      shut_down_ = sidecar_.call("POST", "/shutdown").has_value();
      if (shut_down_) {
        spdlog::info("Agones: the server has stayed empty and has asked to be shut down");
      }
    }
  }

  SidecarCalls& sidecar_;
  Duration empty_limit_;
  const Monitor& monitor_;

  bool annotated_ = false;
  bool asked_ready_ = false;
  bool ready_ = false;
  bool shut_down_ = false;
  std::map<std::string, std::optional<std::size_t>> counters_;
  std::optional<std::string> allocation_;  ///< When Agones says that it last allocated us.
  Time wanted_at_;                         ///< When last allocated or occupied.
  std::uint64_t joins_ = 0;                ///< Shows a visit that fell between two rounds.
};

void report_until_stopped(const std::stop_token& stop, int port, const AgonesSettings& settings,
                          const Monitor& monitor) {
  SidecarCalls sidecar(port);
  AgonesReporter reporter(sidecar, settings, monitor);
  const std::stop_callback on_stop(stop, [&sidecar] { sidecar.cancel(); });

  std::mutex mutex;
  std::condition_variable_any pause;
  std::unique_lock lock(mutex);
  while (!stop.stop_requested()) {
    reporter.run_round();
    pause.wait_for(lock, stop, kAgonesRound, [] { return false; });
  }
}

}  // namespace

std::optional<int> agones_port_from_environment() {
  const char* variable = std::getenv("AGONES_SDK_HTTP_PORT");
  const std::string_view text = variable != nullptr ? variable : "";
  if (text.empty()) {
    return std::nullopt;
  }

  std::uint16_t port = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), port).ptr;
  if (port == 0 || end != text.data() + text.size()) {
    throw SettingsError("AGONES_SDK_HTTP_PORT must be a whole number from 1 to 65535, not " +
                        quote_for_log(text));
  }
  return port;
}

AgonesLink::AgonesLink(int sidecar_port, const AgonesSettings& settings, const Monitor& monitor)
    : thread_(report_until_stopped, sidecar_port, settings, std::cref(monitor)) {}

}  // namespace homing
