#include "websocket/websocket.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <array>
#include <new>
#include <utility>

namespace homing {
namespace {

std::string base64_of(Bytes bytes) {
  std::vector<std::uint8_t> text((bytes.size() + 2) / 3 * 4 + 1);
  text.resize(EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(bytes.size())));
  return {text.begin(), text.end()};
}

}  // namespace

std::string random_websocket_key() {
  std::array<std::uint8_t, 16> key{};
  RAND_bytes(key.data(), key.size());
  return base64_of(key);
}

std::string websocket_accept_for(std::string_view key) {
  const std::string salted = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
  SHA1(bytes_of_text(salted).data(), salted.size(), digest.data());
  return base64_of(digest);
}

/// What wslay's callbacks work on.
struct WebSocket::State {
  static State& of(void* self) { return *static_cast<State*>(self); }

  static ssize_t read(wslay_event_context_ptr context, std::uint8_t* space, std::size_t size,
                      int /*flags*/, void* self) {
    Bytes& input = of(self).input;
    if (input.empty()) {
      wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return -1;
    }
    size = std::min(size, input.size());
    std::copy_n(input.begin(), size, space);
    input = input.subspan(size);
    return static_cast<ssize_t>(size);
  }

  static ssize_t write(wslay_event_context_ptr /*context*/, const std::uint8_t* bytes,
                       std::size_t size, int /*flags*/, void* self) {
    of(self).output.insert(of(self).output.end(), bytes, bytes + size);
    return static_cast<ssize_t>(size);
  }

  static int make_mask(wslay_event_context_ptr /*context*/, std::uint8_t* mask, std::size_t size,
                       void* /*self*/) {
    return RAND_bytes(mask, static_cast<int>(size)) == 1 ? 0 : -1;
  }

  static void begin_frame(wslay_event_context_ptr /*context*/,
                          const wslay_event_on_frame_recv_start_arg* frame, void* self) {
    State& state = of(self);
    state.is_in_data = frame->opcode < WSLAY_CONNECTION_CLOSE;
    if (frame->opcode == WSLAY_TEXT_FRAME) {
      state.fail(WSLAY_CODE_UNSUPPORTED_DATA, "WebSocket messages must be binary, not text");
    } else if (frame->payload_length > state.max_frame_bytes) {
      state.fail(WSLAY_CODE_MESSAGE_TOO_BIG, "a WebSocket frame is too long");
    } else if ((!state.is_in_data || frame->payload_length == 0) &&
               ++state.idle_frames > kMaxIdleFrames) {
      state.fail(WSLAY_CODE_POLICY_VIOLATION, "too many WebSocket frames carry no data");
    }
  }

  static void take_chunk(wslay_event_context_ptr /*context*/,
                         const wslay_event_on_frame_recv_chunk_arg* chunk, void* self) {
    State& state = of(self);
    if (state.is_in_data && state.fault.empty()) {
      state.payload.insert(state.payload.end(), chunk->data, chunk->data + chunk->data_length);
    }
  }

  void fail(wslay_status_code code, std::string_view why) {
    fault = why;
    wslay_event_queue_close(context, code, bytes_of_text(why).data(), why.size());
    wslay_event_shutdown_read(context);
  }

  wslay_event_context_ptr context = nullptr;
  std::size_t max_frame_bytes = 0;
  Bytes input;
  std::vector<std::uint8_t> payload;
  std::vector<std::uint8_t> output;
  std::string_view fault;
  int idle_frames = 0;
  bool is_in_data = false;
};

WebSocket::WebSocket(Role role, std::size_t max_frame_bytes) : state_(std::make_unique<State>()) {
  constexpr wslay_event_callbacks kCallbacks{.recv_callback = State::read,
                                             .send_callback = State::write,
                                             .genmask_callback = State::make_mask,
                                             .on_frame_recv_start_callback = State::begin_frame,
                                             .on_frame_recv_chunk_callback = State::take_chunk};
  const auto init =
      role == Role::server ? wslay_event_context_server_init : wslay_event_context_client_init;
  if (init(&state_->context, &kCallbacks, state_.get()) != 0) {
    throw std::bad_alloc();
  }
  wslay_event_config_set_no_buffering(state_->context, 1);
  state_->max_frame_bytes = max_frame_bytes;
}

WebSocket::~WebSocket() {
  wslay_event_context_free(state_->context);
}

std::vector<std::uint8_t> WebSocket::receive(Bytes bytes) {
  State& state = *state_;
  state.input = bytes;
  state.idle_frames = 0;
  while (!state.input.empty() && is_receiving()) {
    const bool failed = wslay_event_recv(state.context) != 0;
    if ((failed || !is_receiving()) && state.fault.empty() &&
        wslay_event_get_close_received(state.context) == 0) {
      state.fail(WSLAY_CODE_PROTOCOL_ERROR, "a WebSocket frame is malformed");
    }
  }
  return std::exchange(state.payload, {});
}

void WebSocket::send(Bytes message) {
  const wslay_event_msg whole{WSLAY_BINARY_FRAME, message.data(), message.size()};
  wslay_event_queue_msg(state_->context, &whole);
  wslay_event_send(state_->context);  // A close would overtake it in wslay's queue.
}

void WebSocket::close() {
  wslay_event_queue_close(state_->context, WSLAY_CODE_NORMAL_CLOSURE, nullptr, 0);
}

std::vector<std::uint8_t> WebSocket::take_output() {
  wslay_event_send(state_->context);
  return std::exchange(state_->output, {});
}

bool WebSocket::is_receiving() const {
  return wslay_event_get_read_enabled(state_->context) != 0;
}

std::string_view WebSocket::fault() const {
  return state_->fault;
}

}  // namespace homing
