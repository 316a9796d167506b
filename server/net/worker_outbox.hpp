#pragma once

#include <mutex>

#include "net/mail.hpp"

namespace homing {

/// A worker's mail for the network thread, which takes all of it at once. It needs no cap of its
/// own: a Host stops writing to clients whose answers do not reach it.
class WorkerOutbox {
 public:
  /// Each says whether the box was empty, and so the network thread has yet to be told.
  bool write(ConnectionId connection, Bytes frame);
  bool post(mail::FromWorker letter);

  /// Replaces `batch`.
  void take(WorkerOutput& batch);

 private:
  std::mutex mutex_;
  WorkerOutput waiting_;
};

}  // namespace homing
