#include "end-to-end/raw_client.hpp"

#include "end-to-end/support/process.hpp"
#include "link/tcp_stream.hpp"
#include "wire/frame_reader.hpp"
//
#include <asio/io_context.hpp>

namespace homing::test {
namespace {

Key key_from(const flatbuffers::Vector<std::uint8_t>* bytes) {
  Key key{};
  std::ranges::copy(bytes_of(bytes).first(key.size()), key.begin());
  return key;
}

std::string describe(const fb::Goodbye& goodbye) {
  return std::string(name_of(static_cast<CloseReason>(goodbye.reason()))) + ": " +
         std::string(text_of(goodbye.text()));
}

}  // namespace

struct RawClient::State {
  asio::io_context io;
  std::optional<TcpStream> stream;
  bool opened = false;
  bool ended = false;
  std::vector<std::uint8_t> unread;
  FrameReader frames{kMaxServerFrameBytes};
  MessageReader messages;

  void run_once() {
    if (io.run_one_for(kPatience) == 0) {
      throw std::runtime_error("the server has sent nothing for too long");
    }
  }
};

RawClient::RawClient(int port, const char* from) : state_(std::make_unique<State>()) {
  State& state = *state_;
  asio::ip::tcp::socket socket(state.io, asio::ip::tcp::v4(),
                               connect_socket(SOCK_STREAM, port, kLoopback, from).release());
  const auto keep = [&state](Bytes bytes) {
    state.unread.insert(state.unread.end(), bytes.begin(), bytes.end());
  };
  state.stream.emplace(std::move(socket), TlsContext::trusting_anyone(), "localhost", 1 << 24,
                       TcpStream::Handlers{[&state] { state.opened = true; }, keep,
                                           [&state](const StreamEnd&) { state.ended = true; }});
}

RawClient::~RawClient() = default;

bool RawClient::secure() {
  while (!state_->opened && !state_->ended) {
    state_->run_once();
  }
  return state_->opened;
}

void RawClient::send(Bytes bytes) {
  secure();
  state_->stream->send(bytes);
}

void RawClient::send_message(Bytes message) {
  std::vector<std::uint8_t> frame;
  put_in_frame(message, frame);
  send(frame);
}

std::string RawClient::join(const Hello& hello) {
  send(to_frame(hello));
  const fb::ServerMessage* answer = next();
  if (answer == nullptr) {
    return "closed";
  }
  if (const fb::Welcome* welcome = answer->body_as_Welcome()) {
    credentials = {SessionId{welcome->session()}, key_from(welcome->resume_key()),
                   key_from(welcome->client_key()), key_from(welcome->server_key())};
    ship = welcome->ship();
    return "welcome";
  }
  return answer->body_as_Goodbye() != nullptr ? describe(*answer->body_as_Goodbye()) : "unexpected";
}

const fb::ServerMessage* RawClient::next() {
  for (;;) {
    if (const std::optional<Bytes> frame = state_->frames.next()) {
      return state_->messages.read_from_server(*frame);
    }
    if (!state_->unread.empty()) {
      state_->frames.feed(std::exchange(state_->unread, {}));
    } else if (state_->ended) {
      return nullptr;
    } else {
      state_->run_once();
    }
  }
}

std::string RawClient::goodbye() {
  std::string last = "closed";
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (const fb::ServerMessage* message = next()) {
    if (const fb::Goodbye* said = message->body_as_Goodbye()) {
      last = describe(*said);
    }
    if (std::chrono::steady_clock::now() > deadline) {
      return "still open";
    }
  }
  return last;
}

std::vector<std::uint8_t> ping_message(std::size_t padding) {
  flatbuffers::FlatBufferBuilder builder;
  const auto zeros = builder.CreateVector(std::vector<std::uint8_t>(padding));
  const Bytes message = finish_client_message(builder, fb::CreatePing(builder, zeros));
  return {message.begin(), message.end()};
}

}  // namespace homing::test
