#pragma once

#include <utility>  // Asio 1.22 uses std::exchange without including this.
//
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "world/time.hpp"

namespace homing {

/// Lets another thread hand work to an EventLoop that may be gone by then.
class LoopMailbox {
 public:
  explicit LoopMailbox(asio::io_context& io) : io_(&io) {}

  void post(std::function<void()> work);
  void close();

 private:
  std::mutex mutex_;
  asio::io_context* io_;
};

/// The sockets and the alarms of one thread's clients. Alarms only shorten the wait for sockets:
/// they take no kernel timer, and setting one allocates nothing.
class EventLoop {
 public:
  class Alarm;

  EventLoop();
  ~EventLoop();

  /// Waits at most `wait` for work, which the system may round up to a millisecond. Then does a
  /// bounded amount of it, so that a flood cannot hold the caller.
  void poll(Duration wait);

  asio::io_context& io() { return io_; }

  /// Holds whatever one read of a UDP socket gives. It is lent to one handler at a time.
  [[nodiscard]] std::shared_ptr<std::vector<std::uint8_t>> read_buffer() const {
    return read_buffer_;
  }
  [[nodiscard]] std::shared_ptr<LoopMailbox> mailbox() const { return mailbox_; }

 private:
  using Alarms = std::multimap<Time, Alarm*>;

  void serve_sockets(Duration wait);
  void ring_alarms();

  asio::io_context io_{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running_;
  std::shared_ptr<LoopMailbox> mailbox_;
  Alarms alarms_;
  std::shared_ptr<std::vector<std::uint8_t>> read_buffer_ =
      std::make_shared<std::vector<std::uint8_t>>(1 << 16);
};

class EventLoop::Alarm {
 public:
  Alarm(EventLoop& loop, std::function<void(Time)> ring);
  ~Alarm();
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;

  /// Replaces the time to ring at; Time::max() is never. It keeps ringing until it is set anew.
  void set(Time when);

 private:
  friend class EventLoop;

  Alarms& alarms_;
  Alarms::iterator entry_;
  std::function<void(Time)> ring_;
};

}  // namespace homing
