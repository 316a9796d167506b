#include "net/game_server.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>

#include "net/connections.hpp"
#include "net/datagram_pump.hpp"
#include "net/listener.hpp"
#include "net/worker.hpp"
//
#include <asio/post.hpp>

namespace homing {
namespace {

/// How long the last goodbyes may take to be read.
constexpr Duration kFarewellTime = std::chrono::milliseconds(200);

}  // namespace

class GameServer::Loop {
 public:
  Loop(const Settings& settings, GamePort port, const TlsContext& tls, const HostOptions& options,
       Monitor& monitor)
      : settings_(settings),
        monitor_(monitor),
        port_(std::move(port)),
        workers_(start_workers(options)),
        router_(settings, options.modes, inboxes(), monitor.counters),
        connections_(settings, tls, router_, monitor.counters),
        pump_(io_, port_.datagrams.get(), router_, monitor.counters),
        listener_(io_, port_, monitor.counters,
                  [this](asio::ip::tcp::socket socket, const SocketAddress& peer) {
                    connections_.add(std::move(socket), peer);
                  }) {
    keep_house();
  }

  void use_certificate(const TlsContext& tls) {
    asio::post(io_, [this, tls] { connections_.use_certificate(tls); });
  }

  void post(std::function<void(Router&)> job) {
    asio::post(io_, [this, job = std::move(job)] { job(router_); });
  }

  bool run(int drain_request, const std::function<void()>& on_drain) {
    drain_request_.assign(fcntl(drain_request, F_DUPFD_CLOEXEC, 0));
    drain_request_.async_wait(asio::posix::descriptor_base::wait_read,
                              [this, on_drain](asio::error_code) {
                                begin_drain();
                                on_drain();
                              });

    while (stopped_workers_ < workers_.size()) {
      io_.run_one();
    }
    const Time deadline = Time::clock::now() + kFarewellTime;
    while (connections_.any_leaving() && Time::clock::now() < deadline) {
      io_.run_one_until(deadline);
    }
    return !failed_;
  }

 private:
  enum class Phase : std::uint8_t { serving, draining, stopping };

  std::vector<std::unique_ptr<Worker>> start_workers(HostOptions options) {
    std::vector<std::unique_ptr<Worker>> workers;
    for (int index = 0; index < std::ssize(monitor_.workers()); ++index) {
      const auto announce = [this, index] { asio::post(io_, [this, index] { collect(index); }); };
      workers.push_back(
          std::make_unique<Worker>(settings_, options, port_, monitor_, index, announce));
      options.keeps_default_room = false;
    }
    return workers;
  }

  std::vector<WorkerInbox*> inboxes() {
    std::vector<WorkerInbox*> all;
    all.reserve(workers_.size());
    for (const auto& worker : workers_) {
      all.push_back(&worker->inbox());
    }
    return all;
  }

  void collect(int worker) {
    workers_[worker]->outbox().take(mail_);
    for (const mail::FromWorker& letter : mail_.letters) {
      std::visit([this](const auto& content) { handle(content); }, letter);
    }
  }

  void handle(const mail::Write& letter) {
    connections_.write(letter.connection, mail_.read(letter.bytes));
  }

  void handle(const mail::Close& letter) { connections_.close_after_writing(letter.connection); }

  void handle(const mail::SessionEnded& letter) {
    router_.session_ended(letter);
    stop_if_drained();
  }

  void handle(const mail::RoomStarted& letter) { router_.room_started(letter); }
  void handle(const mail::RoomClosed& letter) { router_.room_closed(letter); }
  static void handle(const mail::Reply& letter) { letter.send(); }

  void handle(const mail::Stopped& letter) {
    stopped_workers_ += 1;
    failed_ = failed_ || letter.failed;
    stop_workers();
  }

  void keep_house() {
    const Time now = Time::clock::now();
    connections_.expire(now);
    pump_.report_drops();
    monitor_.publish_lobby({.seats = router_.lobby().seats(),
                            .pending_handshakes = connections_.pending_handshakes(),
                            .full = router_.lobby().full()},
                           now);

    house_timer_.expires_at(now + kReportInterval);
    house_timer_.async_wait([this](asio::error_code) { keep_house(); });
  }

  void begin_drain() {
    if (phase_ != Phase::serving) {
      return;
    }
    spdlog::info("draining: {} clients have up to {} s to leave; a second signal exits at once",
                 router_.lobby().seats(), settings_.server.drain_seconds);
    const Time deadline = Time::clock::now() + from_seconds(settings_.server.drain_seconds);
    phase_ = Phase::draining;
    monitor_.begin_drain();
    router_.begin_drain(deadline);

    drain_timer_.expires_at(deadline);
    drain_timer_.async_wait([this](asio::error_code) { stop_workers(); });
    stop_if_drained();
  }

  void stop_if_drained() {
    if (phase_ == Phase::draining && router_.lobby().seats() == 0) {
      stop_workers();
    }
  }

  void stop_workers() {
    if (std::exchange(phase_, Phase::stopping) != Phase::stopping) {
      for (const auto& worker : workers_) {
        worker->inbox().post(mail::Stop{});
      }
    }
  }

  const Settings& settings_;
  Monitor& monitor_;
  GamePort port_;
  asio::io_context io_{1};
  std::vector<std::unique_ptr<Worker>> workers_;
  Router router_;
  Connections connections_;
  DatagramPump pump_;
  Listener listener_;
  asio::posix::stream_descriptor drain_request_{io_};
  asio::steady_timer house_timer_{io_};
  asio::steady_timer drain_timer_{io_};
  WorkerOutput mail_;
  Phase phase_ = Phase::serving;
  std::size_t stopped_workers_ = 0;
  bool failed_ = false;
};

GameServer::GameServer(const Settings& settings, GamePort port, const TlsContext& tls,
                       const HostOptions& options, Monitor& monitor)
    : loop_(std::make_unique<Loop>(settings, std::move(port), tls, options, monitor)) {}

GameServer::~GameServer() = default;

bool GameServer::run(int drain_request, const std::function<void()>& on_drain) {
  return loop_->run(drain_request, on_drain);
}

void GameServer::use_certificate(const TlsContext& tls) {
  loop_->use_certificate(tls);
}

void GameServer::post(std::function<void(Router&)> job) {
  loop_->post(std::move(job));
}

}  // namespace homing
