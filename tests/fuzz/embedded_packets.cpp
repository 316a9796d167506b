// An embedded room and its client play while the input's packets are slipped in among theirs.
// A record is a byte that says where it goes, a byte of length, and the packet.

#include <cstdlib>

#include "unit/embed/embedded_game.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing;

  constexpr ShipId kTank{1};
  EmbeddedGame game({.tick_rate = 20});
  game.targets[kTank] = {kTank};
  EmbeddedGame::Player& player = game.add_player(kTank);
  game.run(0.2);

  for (Bytes rest(data, std::min<std::size_t>(size, 4096)); rest.size() >= 2;) {
    const std::uint8_t where = rest[0];
    const Bytes packet = rest.subspan(2, std::min<std::size_t>(rest[1], rest.size() - 2));
    rest = rest.subspan(2 + packet.size());
    if ((where & 1U) != 0) {
      game.room.receive(player.peer, packet, game.now);
    } else {
      player.client.receive(packet, game.client_now());
    }
    if ((where & 2U) != 0) {
      player.client.fire({}, game.client_now());
      game.step();
    }
  }
  game.run(0.2);
  if (game.longest_packet > kMaxEmbeddedPacketBytes) {
    std::abort();
  }
  return 0;
}
