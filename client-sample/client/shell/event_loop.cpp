#include "client/shell/event_loop.hpp"

#include <algorithm>
#include <asio/post.hpp>

namespace homing {
namespace {

/// Enough for one client to empty a full receive buffer, and for each of many to have its turn.
constexpr std::size_t kHandlersPerPoll = 4096;
constexpr std::size_t kHandlersPerAlarm = 4;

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
    : keep_running_(io_.get_executor()), mailbox_(std::make_shared<LoopMailbox>(io_)) {}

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
  std::size_t allowance = kHandlersPerPoll + kHandlersPerAlarm * alarms_.size();
  while (allowance > 0 && io_.poll_one() > 0) {
    --allowance;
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
