// Either end of a WebSocket gives the same payload however its input is cut. The bots' end never
// opens for a response that cannot have seen its key.

#include "websocket/websocket.hpp"

#include <algorithm>
#include <cstdlib>

#include "bots/play/websocket_layer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing;
  const Bytes bytes(data, size);
  for (const auto role : {WebSocket::Role::server, WebSocket::Role::client}) {
    WebSocket whole(role, 1000);
    const std::vector<std::uint8_t> expected = whole.receive(bytes);

    WebSocket cut(role, 1000);
    std::vector<std::uint8_t> payload;
    for (std::size_t at = 0; at < size; at += 3) {
      std::ranges::copy(cut.receive(bytes.subspan(at, std::min<std::size_t>(3, size - at))),
                        std::back_inserter(payload));
      cut.take_output();
    }
    if (whole.fault().empty() ? payload != expected : whole.is_receiving()) {
      std::abort();
    }
  }
  if (!bots::make_websocket_layer("localhost:7777")->receive(bytes).empty()) {
    std::abort();
  }
  return 0;
}
