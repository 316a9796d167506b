#include "unit/ops/http_peers.hpp"

#include <httplib.h>

#include <condition_variable>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <thread>

namespace homing {

AdminReply ask_admin(int port, const std::string& path, const std::string& method) {
  httplib::Request request;
  request.method = method;
  request.path = path;
  const httplib::Result reply = httplib::Client("127.0.0.1", port).send(request);
  return reply ? AdminReply{reply->status, reply->body} : AdminReply{};
}

struct StandInSidecar::State {
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::milliseconds kQueueTime{500};
  static constexpr int kPlayersCapacity = 256;

  /// Whoever takes the lock first stores what has come due.
  std::unique_lock<std::mutex> up_to_date() {
    std::unique_lock lock(mutex);
    for (const Write kind : {Write::state, Write::label, Write::annotation, Write::counters}) {
      if (due.contains(kind) && due[kind] <= Clock::now() && !held.contains(kind)) {
        due.erase(kind);
        store(kind);
      }
    }
    return lock;
  }

  void enqueue(Write kind) { due.try_emplace(kind, Clock::now() + kQueueTime); }

  void store(Write kind) {
    switch (kind) {
      case Write::state:
        record.state = queued.state;
        if (record.state == "Ready") {
          record.fingerprint_when_ready = record.fingerprint;
          if (mood == Mood::losing_ready_replies) {
            record.state = "Allocated";
          }
        }
        break;
      case Write::label:
        record.available = queued.available;
        break;
      case Write::annotation:
        record.fingerprint = queued.fingerprint;
        break;
      case Write::counters:
        record.players = queued.players;
        record.rooms = queued.rooms;
        break;
    }
  }

  [[nodiscard]] nlohmann::json game_server() const {
    nlohmann::json stored;
    stored["status"]["state"] = record.state;
    if (mood != Mood::without_counters) {
      stored["status"]["counters"]["players"]["capacity"] = std::to_string(kPlayersCapacity);
    }
    nlohmann::json& meta = stored["object_meta"];
    if (allocations > 0) {
      meta["annotations"]["agones.dev/last-allocated"] = std::to_string(allocations);
    }
    if (!record.fingerprint.empty()) {
      meta["annotations"]["agones.dev/sdk-fingerprint"] = record.fingerprint;
    }
    if (!record.available.empty()) {
      meta["labels"]["agones.dev/sdk-available"] = record.available;
    }
    return stored;
  }

  void handle(const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock = up_to_date();
    ++record.calls;
    mood_changed.wait(lock, [this] { return mood != Mood::stuck; });

    const auto body = nlohmann::json::parse(request.body, nullptr, false);
    if (mood == Mood::hanging_up) {
      hang_up(response);
    } else if (request.method != "GET" && !body.is_object()) {
      response.status = 400;
    } else {
      answer(request.method + " " + request.path, body, response);
    }
  }

  void answer(const std::string& call, const nlohmann::json& body, httplib::Response& response) {
    nlohmann::json reply = nlohmann::json::object();
    if (call == "POST /health") {
      ++record.health_pings;
    } else if (call == "POST /ready") {
      ++record.ready_calls;
      queued.state = "Ready";
      enqueue(Write::state);
      if (mood == Mood::losing_ready_replies) {
        hang_up(response);
        return;
      }
    } else if (call == "POST /shutdown") {
      queued.state = "Shutdown";
      enqueue(Write::state);
    } else if (call == "PUT /metadata/annotation" && body.at("key") == "fingerprint") {
      queued.fingerprint = body.at("value");
      enqueue(Write::annotation);
    } else if (call == "PUT /metadata/label" && body.at("key") == "available") {
      queued.available = body.at("value");
      enqueue(Write::label);
    } else if (call == "GET /gameserver") {
      reply = game_server();
    } else if (call == "PATCH /v1beta1/counters/players" && mood != Mood::without_counters &&
               count_in(body) <= kPlayersCapacity) {
      queued.players = count_in(body);
      enqueue(Write::counters);
    } else if (call == "PATCH /v1beta1/counters/rooms" && mood != Mood::without_counters) {
      queued.rooms = count_in(body);
      enqueue(Write::counters);
    } else {
      response.status = 500;
      reply["message"] = "not found";
    }
    response.set_content(reply.dump(), "application/json");
  }

  static int count_in(const nlohmann::json& body) {
    return std::stoi(body.at("count").get<std::string>());
  }

  static void hang_up(httplib::Response& response) {
    response.set_content_provider(
        2, "application/json", [](std::size_t, std::size_t, httplib::DataSink&) { return false; });
  }

  std::mutex mutex;
  std::condition_variable mood_changed;
  Mood mood = Mood::normal;
  Record record;
  Record queued;
  std::map<Write, Clock::time_point> due;
  std::set<Write> held;
  int allocations = 0;

  httplib::Server server;
  int port = 0;
  std::jthread listener;
};

StandInSidecar::StandInSidecar(Mood mood) : state_(std::make_unique<State>()) {
  state_->mood = mood;
  httplib::Server& server = state_->server;
  const httplib::Server::Handler handler = [this](const auto& request, auto& response) {
    state_->handle(request, response);
  };
  server.Get(".*", handler).Post(".*", handler).Put(".*", handler).Patch(".*", handler);

  state_->port = server.bind_to_any_port("127.0.0.1");
  state_->listener = std::jthread([&server] { server.listen_after_bind(); });
  while (!server.is_running()) {
    std::this_thread::yield();
  }
}

StandInSidecar::~StandInSidecar() {
  set_mood(Mood::normal);
  state_->server.stop();
  state_->listener.join();
}

int StandInSidecar::port() const {
  return state_->port;
}

StandInSidecar::Record StandInSidecar::record() const {
  const auto lock = state_->up_to_date();
  return state_->record;
}

void StandInSidecar::set_mood(Mood mood) {
  const std::scoped_lock lock(state_->mutex);
  state_->mood = mood;
  state_->mood_changed.notify_all();
}

void StandInSidecar::hold(Write kind) {
  const auto lock = state_->up_to_date();
  state_->held.insert(kind);
}

void StandInSidecar::release(Write kind) {
  const auto lock = state_->up_to_date();
  state_->held.erase(kind);
}

bool StandInSidecar::is_queued(Write kind) const {
  const auto lock = state_->up_to_date();
  return state_->due.contains(kind);
}

bool StandInSidecar::allocate() {
  const auto lock = state_->up_to_date();
  Record& record = state_->record;
  if ((record.state != "Ready" && record.state != "Allocated") || record.available == "false") {
    return false;
  }
  record.state = "Allocated";
  ++state_->allocations;
  return true;
}

}  // namespace homing
