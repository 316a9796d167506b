#include "web/wasm/web_socket.hpp"

#include <utility>

#include "compact/mesh_codec.hpp"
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

void WebSocket::on_cached_mesh(std::vector<std::uint8_t> packed) {
  if (mesh_hash(packed) == wanted_mesh_) {
    cached_mesh_ = unpack_mesh(std::move(packed));
  }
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

std::shared_ptr<const LevelMesh> WebSocket::find_mesh(std::uint64_t hash) {
  if (std::exchange(wanted_mesh_, hash) != hash) {
    cached_mesh_.reset();
    look_up_mesh(hash);
  } else if (cached_mesh_) {
    wanted_mesh_.reset();
  }
  return std::move(cached_mesh_);
}

void WebSocket::keep_mesh(const std::shared_ptr<const LevelMesh>& mesh) {
  wanted_mesh_.reset();
  store_mesh(mesh->hash, mesh->packed.data(), mesh->packed.size());
}

void WebSocket::send_due(Time by) {
  while (const auto frame = out_.receive(by)) {
    send_to_socket(frame->data(), frame->size());
  }
}

}  // namespace homing::js
