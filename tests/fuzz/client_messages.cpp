// What a server can send, compact blocks included, to a client that plays and draws.

#include "client/core/client_core.hpp"
#include "fuzz/records.hpp"
#include "wire/message.hpp"

namespace {

struct Nowhere final : homing::ClientOutput {
  void open_stream() override {}
  void close_stream(bool /*flush*/) override {}
  void send_stream(homing::Bytes /*frame*/) override {}
  std::size_t send_datagram(homing::Bytes message) override { return message.size(); }
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing;
  Time now = Time{} + std::chrono::hours(1);
  Nowhere nowhere;
  ClientCore core({}, nowhere, now);
  core.on_snapshot([](const World&) {});
  core.advance(now);
  core.handle_stream_opened(now);

  std::vector<std::uint8_t> frame;
  std::vector<GameMessage> messages;
  for_each_record({data, size}, [&](std::uint8_t control, Bytes bytes) {
    if (control % 8 == 7) {
      core.handle_datagram({bytes, control, bytes.size()}, now);
    } else if (control % 8 == 6) {
      core.handle_stream(bytes, now);
    } else {
      put_in_frame(bytes, frame);
      core.handle_stream(frame, now);
    }

    now += std::chrono::milliseconds(control / 8 % 16 * 10);
    if (control >= 128 && control % 8 == 1) {
      core.fire(1, {0, 0, 1}, MissileId{control / 8U % 16}, now);
    } else if (control >= 128) {
      core.fire(0, {0, 0, 1}, ShipId{1}, now);
      core.send("chat", "hello");
    }
    core.advance(now);
    core.sample(now);
    core.newest_ships();
    core.take_messages(messages);
  });
  return 0;
}
