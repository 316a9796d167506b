#include "client/shell/event_loop.hpp"

#include <algorithm>
#include <asio/post.hpp>

#include "client/shell/stay_loaded.hpp"

namespace homing {
namespace {

/// Once every client has had its turn, a poll keeps reading for at most this long.
constexpr Duration kOvertime = std::chrono::milliseconds(4);
constexpr std::size_t kHandlersPerAlarm = 2;

}  // namespace

void LoopMailbox::post(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  if (io_ != nullptr) {
    asio::post(*io_, std::move(work));
  }
}

void LoopMailbox::close() {
  const std::scoped_lock lock(mutex_);
  io_ = nullptr;
}

EventLoop::EventLoop()
    : keep_running_(io_.get_executor()), mailbox_(std::make_shared<LoopMailbox>(io_)) {
  stay_loaded();
}

EventLoop::~EventLoop() {
  mailbox_->close();
}

void EventLoop::poll(Duration wait) {
  if (wait > Duration::zero() && !alarms_.empty()) {
    const Time now = Time::clock::now();
    wait = std::min(wait, std::max(alarms_.begin()->first, now) - now);
  }

  // Sockets go first, so that a caller who was away does not mistake that for a silent server.
  serve_sockets(wait);
  ring_alarms();
}

void EventLoop::serve_sockets(Duration wait) {
  if (wait > Duration::zero() && io_.run_one_for(wait) == 0) {
    return;
  }
  for (std::size_t left = kHandlersPerAlarm * alarms_.size(); left > 0; --left) {
    if (io_.poll_one() == 0) {
      return;
    }
  }
  const Time end = Time::clock::now() + kOvertime;
  while (io_.poll_one() > 0 && Time::clock::now() < end) {
  }
}

void EventLoop::ring_alarms() {
  const Time start = Time::clock::now();
  for (std::size_t left = alarms_.size(); left > 0 && !alarms_.empty(); --left) {
    const auto [when, alarm] = *alarms_.begin();
    if (when > start) {
      return;
    }
    alarm->ring_(Time::clock::now());
  }
}

EventLoop::Alarm::Alarm(EventLoop& loop, std::function<void(Time)> ring)
    : alarms_(loop.alarms_), entry_(alarms_.emplace(Time::max(), this)), ring_(std::move(ring)) {}

EventLoop::Alarm::~Alarm() {
  alarms_.erase(entry_);
}

void EventLoop::Alarm::set(Time when) {
  if (when != entry_->first) {
    auto node = alarms_.extract(entry_);
    node.key() = when;
    entry_ = alarms_.insert(std::move(node));
  }
}

}  // namespace homing
