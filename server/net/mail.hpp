#pragma once

// What the network thread and a worker tell each other. Letters keep their order, and their bytes
// lie in one buffer that is used again, so those of play cost no allocation.

#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "host/host.hpp"
#include "ops/control.hpp"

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

/// Held by a pointer, since every letter takes the space of the largest.
struct Admit {
  std::unique_ptr<Ticket> ticket;
};

struct NewModes {
  std::shared_ptr<const Modes> modes;
  bool restarts = false;  ///< As in Host::use_modes.
};

/// From the admin port.
struct Request {
  std::function<ControlResult(Host& host, Time now)> carry_out;
  ControlReply reply;
};

struct Drain {
  Time deadline;
};

struct Stop {};

using ToWorker = std::variant<Datagram, Frame, Admit, StreamClosed, NewModes, Request, Drain, Stop>;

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

struct RoomStarted {
  std::string room;
  std::shared_ptr<const Mode> mode;
};

struct RoomClosed {
  std::string room;
};

/// A Request's reply goes this way round, so that by then the lobby knows what the Request did.
struct Reply {
  std::function<void()> send;
};

/// A worker's last letter.
struct Stopped {
  bool failed = false;
};

using FromWorker =
    std::variant<Write, Close, SessionEnded, RoomStarted, RoomClosed, Reply, Stopped>;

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
