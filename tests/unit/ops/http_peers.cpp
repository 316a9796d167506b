#include "unit/ops/http_peers.hpp"

#include <httplib.h>

#include <condition_variable>
#include <nlohmann/json.hpp>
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
  void handle(const httplib::Request& request, httplib::Response& response) {
    std::unique_lock lock(mutex);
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
      record.fingerprint_when_ready = record.fingerprint;
      record.state = "Ready";
      if (mood == Mood::losing_ready_replies) {
        record.state = "Allocated";
        hang_up(response);
        return;
      }
    } else if (call == "POST /shutdown") {
      record.state = "Shutdown";
    } else if (call == "PUT /metadata/annotation" && body.at("key") == "fingerprint") {
      record.fingerprint = body.at("value");
    } else if (call == "GET /gameserver") {
      reply["status"]["state"] = record.state;
      reply["object_meta"]["annotations"]["agones.dev/last-allocated"] =
          std::to_string(allocations);
    } else if (call == "PATCH /v1beta1/counters/players" && mood != Mood::without_counters) {
      record.players = std::stoi(body.at("count").get<std::string>());
    } else if (call == "PATCH /v1beta1/counters/rooms" && mood != Mood::without_counters) {
      record.rooms = std::stoi(body.at("count").get<std::string>());
    } else {
      response.status = 500;
      reply["message"] = "not found";
    }
    response.set_content(reply.dump(), "application/json");
  }

  static void hang_up(httplib::Response& response) {
    response.set_content_provider(
        2, "application/json", [](std::size_t, std::size_t, httplib::DataSink&) { return false; });
  }

  std::mutex mutex;
  std::condition_variable mood_changed;
  Mood mood = Mood::normal;
  Record record;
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
  const std::scoped_lock lock(state_->mutex);
  return state_->record;
}

void StandInSidecar::set_mood(Mood mood) {
  const std::scoped_lock lock(state_->mutex);
  state_->mood = mood;
  state_->mood_changed.notify_all();
}

void StandInSidecar::allocate() {
  const std::scoped_lock lock(state_->mutex);
  state_->record.state = "Allocated";
  ++state_->allocations;
}

}  // namespace homing
