#include "net/worker_inbox.hpp"

namespace homing {

bool WorkerInbox::add_datagram(Share& share, const Route& route, Bytes datagram, Time arrived) {
  const std::scoped_lock lock(mutex_);
  if (!make_room(share, datagram_bytes_, datagram)) {
    return false;
  }
  waiting_.letters.emplace_back(mail::Datagram{route, waiting_.store(datagram), arrived});
  return true;
}

bool WorkerInbox::add_frame(Share& share, SessionId session, ConnectionId connection, Bytes message,
                            Time arrived) {
  const std::scoped_lock lock(mutex_);
  if (!make_room(share, frame_bytes_, message)) {
    return false;
  }
  waiting_.letters.emplace_back(mail::Frame{session, connection, waiting_.store(message), arrived});
  return true;
}

void WorkerInbox::post(mail::ToWorker letter) {
  {
    const std::scoped_lock lock(mutex_);
    waiting_.letters.push_back(std::move(letter));
    woken_ = true;
  }
  wake_.notify_one();
}

void WorkerInbox::deliver_by(Time deadline) {
  {
    const std::scoped_lock lock(mutex_);
    if (waiting_.letters.empty() || sleeps_until_ <= deadline) {
      return;
    }
    woken_ = true;
  }
  wake_.notify_one();
}

void WorkerInbox::take(WorkerInput& batch, Time until) {
  batch.clear();

  std::unique_lock lock(mutex_);
  if (waiting_.letters.empty() && until > Time::clock::now()) {
    sleeps_until_ = until;
    wake_.wait_until(lock, until, [this] { return woken_; });
    sleeps_until_ = Time::min();
  }
  std::swap(batch, waiting_);
  batch_ += 1;
  datagram_bytes_ = 0;
  frame_bytes_ = 0;
  woken_ = false;
}

bool WorkerInbox::make_room(Share& share, std::size_t& lane_bytes, Bytes bytes) const {
  if (share.batch != batch_) {
    share = {.batch = batch_};
  }
  const std::size_t cost = sizeof(mail::ToWorker) + bytes.size();
  if (share.bytes + cost > kMaxBytesPerSender || lane_bytes + cost > kMaxBytes) {
    return false;
  }
  share.bytes += cost;
  lane_bytes += cost;
  return true;
}

}  // namespace homing
