#include "ops/agones.hpp"

#include <spdlog/spdlog.h>

#include <charconv>
#include <cstdlib>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "ops/http_client.hpp"
#include "ops/log.hpp"
#include "settings/load.hpp"

namespace homing {
namespace {

constexpr std::chrono::milliseconds kAgonesRound{500};
constexpr std::chrono::seconds kSidecarPatience{2};

/// All that a stuck sidecar adds to the server's exit.
constexpr std::chrono::milliseconds kFarewellPatience{500};

/// Long enough for a call to have left the sidecar's queue.
constexpr std::chrono::seconds kReadyRetry{2};

/// Calls to the sidecar's REST interface. Each path's failure is logged once, until it mends.
class SidecarCalls {
 public:
  SidecarCalls(int port, std::chrono::milliseconds patience, std::stop_token stop = {})
      : port_(port), patience_(patience), stop_(std::move(stop)) {}

  /// The reply's body, or nothing if the call failed.
  std::optional<std::string> call(const std::string& method, const std::string& path,
                                  const nlohmann::json& body = nlohmann::json::object()) {
    const HttpOutcome reply = call_http({.method = method,
                                         .url = fmt::format("http://localhost:{}{}", port_, path),
                                         .json = method != "GET" ? body.dump() : "",
                                         .time_limit = patience_},
                                        stop_);
    if (reply.error.empty() && reply.status == 200) {
      failing_.erase(path);
      return reply.body;
    }
    if (failing_.insert(path).second && !stop_.stop_requested()) {
      spdlog::warn("Agones: {} {} failed: {}", method, path,
                   reply.error.empty() ? quote_for_log(reply.body) : "the sidecar does not answer");
    }
    return std::nullopt;
  }

 private:
  int port_;
  std::chrono::milliseconds patience_;
  std::stop_token stop_;
  std::set<std::string> failing_;
};

/// Sets the label agones.dev/sdk-available. The allocation's selectors pass over a "false".
bool send_availability(SidecarCalls& sidecar, bool available) {
  const nlohmann::json label{{"key", "available"}, {"value", available ? "true" : "false"}};
  return sidecar.call("PUT", "/metadata/label", label).has_value();
}

/// The GameServer as Kubernetes has stored it, which is what the allocator sees.
class StoredGameServer {
 public:
  explicit StoredGameServer(const std::string& json)
      : document_(nlohmann::json::parse(json, nullptr, false)) {}

  [[nodiscard]] std::string state() const { return text_at("/status/state"); }

  [[nodiscard]] std::string fingerprint() const {
    return text_at("/object_meta/annotations/agones.dev~1sdk-fingerprint");
  }

  /// Changes with each allocation, even of a server that is already allocated.
  [[nodiscard]] std::string last_allocated() const {
    return text_at("/object_meta/annotations/agones.dev~1last-allocated");
  }

  [[nodiscard]] bool is_available() const {
    return text_at("/object_meta/labels/agones.dev~1sdk-available") != "false";
  }

  [[nodiscard]] std::size_t capacity_of(const std::string& counter) const {
    const std::string text = text_at("/status/counters/" + counter + "/capacity");
    std::size_t capacity = SIZE_MAX;
    std::from_chars(text.data(), text.data() + text.size(), capacity);
    return capacity;
  }

 private:
  [[nodiscard]] std::string text_at(const std::string& pointer) const {
    const nlohmann::json::json_pointer place(pointer);
    return document_.contains(place) && document_[place].is_string()
               ? document_[place].get<std::string>()
               : "";
  }

  nlohmann::json document_;
};

/// Brings what Agones knows up to date, a round at a time. What fails is left for the next round.
///
/// The sidecar answers a call at once and stores it later, in any order. So a step that depends on
/// another waits until the stored GameServer shows that one.
class AgonesReporter {
 public:
  AgonesReporter(SidecarCalls& sidecar, const AgonesSettings& settings, const Monitor& monitor)
      : sidecar_(sidecar), empty_limit_(from_seconds(settings.empty_seconds)), monitor_(monitor) {}

  void run_round() {
    if (monitor_.draining() && sent_available_ != false) {
      set_available(false);
    }
    if (!monitor_.ticking(Time::clock::now()) || !sidecar_.call("POST", "/health")) {
      return;
    }
    const std::optional<std::string> json = sidecar_.call("GET", "/gameserver");
    if (!json) {
      return;
    }

    const StoredGameServer stored(*json);
    const bool deserted = is_deserted(stored);
    publish_counter(stored, "players", monitor_.lobby().seats);
    publish_counter(stored, "rooms", monitor_.rooms().size());
    const bool shows_fingerprint = publish_fingerprint(stored);
    const bool available = !deserted && !shut_down_ && !monitor_.draining();
    const bool shows_availability = publish_availability(stored, available);

    if (available && shows_fingerprint && stored.is_available()) {
      become_ready(stored);
    } else if (deserted && shows_availability && !monitor_.draining()) {
      // This one record shows both that no allocation can come, and that none has.
      shut_down();
    }
  }

 private:
  /// Whether it has been allocated, and then neither allocated nor occupied for the empty time.
  bool is_deserted(const StoredGameServer& stored) {
    const std::uint64_t joins = monitor_.counters.joins;
    bool wanted = std::exchange(joins_, joins) != joins || monitor_.lobby().seats > 0;

    // A server may be allocated again, for players who are still on their way.
    if (stored.state() == "Allocated" && allocation_ != stored.last_allocated()) {
      spdlog::info("Agones: allocated");
      allocation_ = stored.last_allocated();
      wanted = true;
    }
    const Time now = Time::clock::now();
    if (wanted) {
      wanted_at_ = now;
    }
    return allocation_ && !wanted && now - wanted_at_ >= empty_limit_;
  }

  void publish_counter(const StoredGameServer& stored, const std::string& name, std::size_t value) {
    // Agones refuses a count above the capacity, and the old one would go on showing free places.
    const std::size_t count = std::min(value, stored.capacity_of(name));
    if (counters_[name] != count) {
      // A call that failed may still have been applied, so it leaves the value unknown.
      const auto reply =
          sidecar_.call("PATCH", "/v1beta1/counters/" + name, {{"count", std::to_string(count)}});
      counters_[name] = reply ? std::optional(count) : std::nullopt;
    }
  }

  /// True once it is stored.
  bool publish_fingerprint(const StoredGameServer& stored) {
    const std::string fingerprint = monitor_.certificate().fingerprint;
    if (stored.fingerprint() == fingerprint) {
      return true;
    }
    sidecar_.call("PUT", "/metadata/annotation", {{"key", "fingerprint"}, {"value", fingerprint}});
    return false;
  }

  /// True once it is stored, and the opposite is not on its way.
  bool publish_availability(const StoredGameServer& stored, bool available) {
    if (sent_available_ == available && stored.is_available() == available) {
      return true;
    }
    set_available(available);
    return false;
  }

  void set_available(bool available) {
    sent_available_ =
        send_availability(sidecar_, available) ? std::optional(available) : std::nullopt;
  }

  void become_ready(const StoredGameServer& stored) {
    if (ready_) {
      return;
    }
    // If only the reply to /ready was lost, asking again could undo an allocation.
    const std::string state = stored.state();
    if (asked_ready_at_ && (state == "RequestReady" || state == "Ready" || state == "Allocated")) {
      ready_ = true;
      spdlog::info("Agones: ready");
    } else if (!asked_ready_at_ ||
               (!ready_is_queued_ && Time::clock::now() - *asked_ready_at_ >= kReadyRetry)) {
      ready_is_queued_ = sidecar_.call("POST", "/ready").has_value();
      asked_ready_at_ = Time::clock::now();
    }
  }

  void shut_down() {
    if (!shut_down_ && sidecar_.call("POST", "/shutdown")) {
      shut_down_ = true;
      spdlog::info("Agones: the server has stayed empty and has asked to be shut down");
    }
  }

  SidecarCalls& sidecar_;
  Duration empty_limit_;
  const Monitor& monitor_;

  std::map<std::string, std::optional<std::size_t>> counters_;
  std::optional<bool> sent_available_;
  std::optional<Time> asked_ready_at_;
  bool ready_is_queued_ = false;
  bool ready_ = false;
  bool shut_down_ = false;
  std::optional<std::string> allocation_;  ///< When Agones says that it last allocated us.
  Time wanted_at_;                         ///< When last allocated or occupied.
  std::uint64_t joins_ = 0;                ///< Shows a visit that fell between two rounds.
};

/// An empty server drains faster than a round. The sidecar outlives it, and stores these later.
void say_farewell(int sidecar_port) {
  SidecarCalls sidecar(sidecar_port, kFarewellPatience);
  if (send_availability(sidecar, false)) {
    sidecar.call("POST", "/shutdown");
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
    : thread_([=, this, &monitor](const std::stop_token& stop) {
        report_until_stopped(stop, sidecar_port, settings, monitor);
      }) {}

void AgonesLink::report_now() {
  const std::scoped_lock lock(mutex_);
  report_is_due_ = true;
  wake_.notify_one();
}

void AgonesLink::report_until_stopped(const std::stop_token& stop, int sidecar_port,
                                      const AgonesSettings& settings, const Monitor& monitor) {
  SidecarCalls sidecar(sidecar_port, kSidecarPatience, stop);
  AgonesReporter reporter(sidecar, settings, monitor);

  while (!stop.stop_requested()) {
    reporter.run_round();
    std::unique_lock lock(mutex_);
    wake_.wait_for(lock, stop, kAgonesRound, [this] { return report_is_due_; });
    report_is_due_ = false;
  }
  if (monitor.draining()) {
    say_farewell(sidecar_port);
  }
}

}  // namespace homing
