#pragma once

// What the network thread and a worker tell each other. Letters keep their order, and their bytes
// lie in one buffer that is used again, so a letter costs no allocation.

#include <variant>
#include <vector>

#include "host/host_output.hpp"

namespace homing {

namespace mail {

/// A part of the batch's buffer.
struct Slice {
  std::size_t offset = 0;
  std::size_t size = 0;
};

struct Datagram {
  Route route;
  Slice bytes;
  Time arrived;
};

struct Frame {
  SessionId session;
  ConnectionId connection;
  Slice bytes;
  Time arrived;
};

struct StreamClosed {
  SessionId session;
  ConnectionId connection;
};

struct Drain {
  Time deadline;
};

struct Stop {};

using ToWorker = std::variant<Datagram, Frame, Ticket, StreamClosed, Drain, Stop>;

struct Write {
  ConnectionId connection;
  Slice bytes;
};

struct Close {
  ConnectionId connection;
};

struct SessionEnded {
  SessionId session;
  ConnectionId connection;
  CloseReason reason;
};

/// A worker's last letter.
struct Stopped {
  bool failed = false;
};

using FromWorker = std::variant<Write, Close, SessionEnded, Stopped>;

}  // namespace mail

template <class Letter>
struct MailBatch {
  std::vector<Letter> letters;
  std::vector<std::uint8_t> buffer;

  mail::Slice store(Bytes bytes) {
    buffer.insert(buffer.end(), bytes.begin(), bytes.end());
    return {buffer.size() - bytes.size(), bytes.size()};
  }

  [[nodiscard]] Bytes read(mail::Slice slice) const {
    return Bytes(buffer).subspan(slice.offset, slice.size);
  }

  void clear() {
    letters.clear();
    buffer.clear();
  }
};

using WorkerInput = MailBatch<mail::ToWorker>;
using WorkerOutput = MailBatch<mail::FromWorker>;

}  // namespace homing
