#include "net/worker.hpp"

#include <pthread.h>
#include <spdlog/spdlog.h>

#include <utility>

namespace homing {

Worker::Worker(const Settings& settings, HostOptions options, const GamePort& port,
               Monitor& monitor, int index, std::function<void()> announce)
    : monitor_(monitor.worker(index)),
      announce_(std::move(announce)),
      sender_(port.datagrams.get(), port.address.is_ipv6(), monitor.counters.send_errors),
      host_(settings, std::move(options), *this, Time::clock::now()) {
  report(Time::clock::now());
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), ("worker-" + std::to_string(index)).c_str());
}

Worker::~Worker() {
  inbox_.post(mail::Stop{});
  thread_.join();
}

void Worker::run() {
  mail::Stopped stopped;
  try {
    serve();
    host_.shut_down(Time::clock::now());
  } catch (const std::exception& error) {
    // A game's own rules may throw. The other workers then still say goodbye to their clients.
    spdlog::error("a worker has failed: {}", error.what());
    stopped.failed = true;
  }
  must_announce_ |= outbox_.post(stopped);
  flush();
}

/// The Host names the moment of each tick, so a late wake-up never moves the ticks after it.
void Worker::serve() {
  while (!stopping_) {
    inbox_.take(input_, std::min(host_.next_tick(), next_report_));
    const Time start = Time::clock::now();
    for (const mail::ToWorker& letter : input_.letters) {
      if (const auto* datagram = std::get_if<mail::Datagram>(&letter)) {
        host_.expect_datagram(input_.read(datagram->bytes));
      }
    }
    for (const mail::ToWorker& letter : input_.letters) {
      std::visit([this](const auto& content) { handle(content); }, letter);
    }
    tick_if_due();
    flush();

    const Time now = Time::clock::now();
    host_.on_work(start, now);
    if (now >= next_report_) {
      report(now);
    }
  }
}

void Worker::tick_if_due() {
  const Time start = Time::clock::now();
  if (host_.tick(start)) {
    sender_.flush();
    monitor_.tick_durations.observe(Time::clock::now() - start);
  }
}

void Worker::flush() {
  sender_.flush();
  if (std::exchange(must_announce_, false)) {
    announce_();
  }
}

void Worker::report(Time now) {
  const HostStats& stats = host_.stats();
  monitor_.publish(stats, host_.rooms(), now);
  next_report_ = now + kReportInterval;

  skipped_log_.warn_of_rise(stats.skipped_ticks, "ticks skipped by a worker that fell behind");
  over_rate_log_.warn_of_rise(stats.dropped.over_rate,
                              "messages dropped for exceeding limits.messages_per_second");
  malformed_log_.warn_of_rise(stats.dropped.malformed, "malformed messages dropped");
}

void Worker::handle(const mail::Datagram& letter) {
  host_.handle_datagram(letter.route, input_.read(letter.bytes), letter.arrived);
}

void Worker::handle(const mail::Frame& letter) {
  host_.handle_stream(letter.session, letter.connection, input_.read(letter.bytes), letter.arrived);
}

void Worker::handle(const mail::Admit& letter) {
  host_.admit(*letter.ticket, Time::clock::now());
}

void Worker::handle(const mail::NewModes& letter) {
  host_.use_modes(letter.modes, letter.restarts, Time::clock::now());
}

void Worker::handle(const mail::Request& letter) {
  const Time now = Time::clock::now();
  ControlResult result = letter.carry_out(host_, now);

  // Whoever gets the reply may list the rooms next.
  report(now);
  must_announce_ |= outbox_.post(
      mail::Reply{[reply = letter.reply, result = std::move(result)] { reply(result); }});
}

void Worker::handle(const mail::StreamClosed& letter) {
  host_.handle_stream_closed(letter.session, letter.connection, Time::clock::now());
}

void Worker::handle(const mail::Drain& letter) {
  const Time now = Time::clock::now();
  host_.begin_drain(std::max(letter.deadline - now, Duration::zero()), now);
}

void Worker::handle(const mail::Stop& /*letter*/) {
  stopping_ = true;
}

void Worker::send_datagram(const Route& route, Bytes datagram) {
  sender_.send(route, datagram);
}

void Worker::send_stream(ConnectionId connection, Bytes frame) {
  must_announce_ |= outbox_.write(connection, frame);
}

void Worker::close_stream(ConnectionId connection) {
  must_announce_ |= outbox_.post(mail::Close{connection});
}

void Worker::session_ended(SessionId session, ConnectionId connection, CloseReason reason) {
  must_announce_ |= outbox_.post(mail::SessionEnded{session, connection, reason});
}

void Worker::round_trip_measured(Duration round_trip) {
  monitor_.round_trips.observe(round_trip);
}

void Worker::room_started(const std::string& room, std::shared_ptr<const Mode> mode) {
  must_announce_ |= outbox_.post(mail::RoomStarted{room, std::move(mode)});
}

void Worker::room_closed(const std::string& room) {
  must_announce_ |= outbox_.post(mail::RoomClosed{room});
}

}  // namespace homing
