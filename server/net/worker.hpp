#pragma once

#include <functional>
#include <thread>

#include "host/host.hpp"
#include "net/datagram_sender.hpp"
#include "net/game_port.hpp"
#include "net/log_throttle.hpp"
#include "net/worker_inbox.hpp"
#include "net/worker_outbox.hpp"
#include "ops/monitor.hpp"

namespace homing {

/// A thread that runs one Host. It takes its mail, ticks the room that is due and sends what came
/// of both. Datagrams leave from here; what is for a stream goes back to the network thread.
class Worker final : private HostOutput {
 public:
  /// What it takes by reference must outlive it. It calls `announce`, on its own thread, when it
  /// has put mail in an empty outbox.
  Worker(const Settings& settings, HostOptions options, const GamePort& port, Monitor& monitor,
         int index, std::function<void()> announce);

  /// Stops the thread, if mail::Stop has not already, and closes the rooms.
  ~Worker() override;

  WorkerInbox& inbox() { return inbox_; }
  WorkerOutbox& outbox() { return outbox_; }

 private:
  void run();
  void serve();
  void tick_if_due();
  void flush();
  void report(Time now);

  void handle(const mail::Datagram& letter);
  void handle(const mail::Frame& letter);
  void handle(const mail::Admit& letter);
  void handle(const mail::NewModes& letter);
  void handle(const mail::Request& letter);
  void handle(const mail::StreamClosed& letter);
  void handle(const mail::Drain& letter);
  void handle(const mail::Stop& letter);

  void send_datagram(const Route& route, Bytes datagram) override;
  void send_stream(ConnectionId connection, Bytes frame) override;
  void close_stream(ConnectionId connection) override;
  void session_ended(SessionId session, ConnectionId connection, CloseReason reason) override;
  void round_trip_measured(Duration round_trip) override;
  void room_started(const std::string& room, std::shared_ptr<const Mode> mode) override;
  void room_closed(const std::string& room) override;

  WorkerMonitor& monitor_;
  std::function<void()> announce_;
  WorkerInbox inbox_;
  WorkerInput input_;
  WorkerOutbox outbox_;
  bool must_announce_ = false;
  DatagramSender sender_;
  Host host_;
  Time next_report_;
  LogThrottle skipped_log_;
  LogThrottle over_rate_log_;
  LogThrottle malformed_log_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace homing
