// What an admitted client can send: frames, sealed datagrams and raw datagrams.

#include "fuzz/records.hpp"
#include "fuzz/small_arsenal.hpp"
#include "seal/seal.hpp"
#include "simulation/raw_session.hpp"
#include "wire/frame_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing;
  Settings settings;
  settings.game = small_arsenal();
  sim::RawSession session(settings, size % 2 == 0);
  Sealer sealer(sim::RawSession::kSession, Key{});
  FrameReader frames(kMaxClientFrameBytes);

  for_each_record({data, size}, [&](std::uint8_t control, Bytes bytes) {
    const Route route{.remote_port = static_cast<std::uint16_t>(control >> 7U)};
    DatagramBuffer buffer;
    if (control % 4 == 0) {
      session.send(bytes);
    } else if (control % 4 == 1 && bytes.size() <= kMaxPacketBytes) {
      session.host.handle_datagram(route, sealer.seal(bytes, buffer), session.now);
    } else if (control % 4 == 2) {
      session.host.handle_datagram(route, bytes, session.now);
    } else {
      frames.feed(bytes);
      while (const auto frame = frames.next()) {
        session.send(*frame);
      }
    }
    session.run_ticks(control / 4 % 4);
  });
  return 0;
}
