#pragma once

#include <condition_variable>
#include <mutex>

#include "net/mail.hpp"

namespace homing {

/// A worker's queue. The network thread fills it, and the worker takes all of it at once.
///
/// Clients' input is bounded twice: for each sender, so that a flood crowds out nobody else, and
/// in all. Datagrams and frames are counted apart, since anyone can forge the first.
class WorkerInbox {
 public:
  static constexpr std::size_t kMaxBytesPerSender = 128 << 10;
  static constexpr std::size_t kMaxBytes = 16 << 20;

  /// How much of the present batch is one sender's. The network thread keeps one for each.
  struct Share {
    std::uint64_t batch = 0;
    std::size_t bytes = 0;
  };

  /// False if there is no room. Neither wakes the worker.
  bool add_datagram(Share& share, const Route& route, Bytes datagram, Time arrived);
  bool add_frame(Share& share, SessionId session, ConnectionId connection, Bytes message,
                 Time arrived);

  /// For letters that are few and must arrive. It wakes the worker.
  void post(mail::ToWorker letter);

  /// Wakes the worker, if it has mail and would otherwise sleep past `deadline`.
  void deliver_by(Time deadline);

  /// The worker's call: sleeps until it is woken or until `until`, then replaces `batch`.
  void take(WorkerInput& batch, Time until);

 private:
  bool make_room(Share& share, std::size_t& lane_bytes, Bytes bytes) const;

  std::mutex mutex_;
  std::condition_variable wake_;
  WorkerInput waiting_;
  std::uint64_t batch_ = 0;
  std::size_t datagram_bytes_ = 0;
  std::size_t frame_bytes_ = 0;
  Time sleeps_until_ = Time::min();
  bool woken_ = false;
};

}  // namespace homing
