#include "web/wasm/web_socket.hpp"

#include <utility>

#include "web/wasm/imports.hpp"

namespace homing::js {

void WebSocket::simulate(const LinkFaults& faults) {
  in_.set_faults(faults);
  out_.set_faults(faults);
}

void WebSocket::on_message(Bytes bytes, Time now) {
  if (!bytes.empty()) {
    in_.send(bytes, now);
  }
}

void WebSocket::on_closed(std::string why, Time now) {
  why_closed_ = std::move(why);
  in_.send({}, now);  // It must not overtake the server's last words.
}

void WebSocket::run(ClientCore& core, Time now) {
  now_ = now;
  if (std::exchange(has_just_opened_, false)) {
    core.handle_stream_opened(now);
    send_due(now);
  }
  while (const auto bytes = in_.receive(now)) {
    if (bytes->empty()) {
      core.handle_stream_closed("unreachable", why_closed_, now);
    } else {
      core.handle_stream(*bytes, now);
    }
  }
  core.advance(now);
  send_due(now);
}

void WebSocket::open_stream() {
  close_stream(false);
  open_socket();
}

void WebSocket::close_stream(bool flush) {
  if (flush) {
    send_due(Time::max() - Duration(1));
  }
  in_.clear();
  out_.clear();
  has_just_opened_ = false;
  close_socket();
}

void WebSocket::send_due(Time by) {
  while (const auto frame = out_.receive(by)) {
    send_to_socket(frame->data(), frame->size());
  }
}

}  // namespace homing::js
