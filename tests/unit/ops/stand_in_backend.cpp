#include "unit/ops/stand_in_backend.hpp"

#include <httplib.h>

#include <mutex>
#include <thread>

#include "end-to-end/support/process.hpp"

namespace homing {

struct StandInBackend::State {
  void handle(const httplib::Request& request, httplib::Response& response) {
    const std::scoped_lock lock(mutex);
    const Post post{request.body, request.get_header_value("Authorization"),
                    request.get_header_value("Idempotency-Key"),
                    request.get_header_value("Content-Type")};
    response.status = judge(post);
    posts.push_back(post);
    // As careless services do, it repeats the credential.
    response.set_content("you sent " + post.authorization, "text/plain");
    if (!location.empty()) {
      response.set_redirect(location, 307);
    }
  }

  std::mutex mutex;
  Judge judge;
  std::string location;
  std::vector<Post> posts;

  std::string url;
  std::unique_ptr<httplib::Server> server;
  std::jthread listener;
};

StandInBackend::StandInBackend(Judge judge, const std::optional<Certificate>& certificate)
    : state_(std::make_unique<State>()) {
  state_->judge = std::move(judge);
  if (certificate) {
    const test::ScratchFolder folder;
    state_->server =
        std::make_unique<httplib::SSLServer>(folder.write("chain.pem", certificate->chain).c_str(),
                                             folder.write("key.pem", certificate->key).c_str());
  } else {
    state_->server = std::make_unique<httplib::Server>();
  }

  httplib::Server& server = *state_->server;
  server.Post("/results", [this](const httplib::Request& request, httplib::Response& response) {
    state_->handle(request, response);
  });
  state_->url = (certificate ? "https://127.0.0.1:" : "http://127.0.0.1:") +
                std::to_string(server.bind_to_any_port("127.0.0.1")) + "/results";
  state_->listener = std::jthread([&server] { server.listen_after_bind(); });
  while (!server.is_running()) {
    std::this_thread::yield();
  }
}

StandInBackend::~StandInBackend() {
  state_->server->stop();
  state_->listener.join();
}

std::string StandInBackend::url() const {
  return state_->url;
}

std::vector<StandInBackend::Post> StandInBackend::posts() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->posts;
}

void StandInBackend::set_judge(Judge judge) {
  const std::scoped_lock lock(state_->mutex);
  state_->judge = std::move(judge);
}

void StandInBackend::redirect_to(const std::string& url) {
  const std::scoped_lock lock(state_->mutex);
  state_->location = url;
}

}  // namespace homing
