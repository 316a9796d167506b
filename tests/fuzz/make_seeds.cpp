// Writes the first inputs of the client_messages and server_messages fuzzers, from a real exchange.
//   make_seeds tests/fuzz/corpus

#include <filesystem>
#include <fstream>
#include <iostream>
#include <utility>

#include "client/core/client_core.hpp"
#include "fuzz/small_arsenal.hpp"
#include "simulation/raw_session.hpp"

namespace homing {
namespace {

void write_record(std::ofstream& file, int control, Bytes frame) {
  const Bytes message = frame.subspan(kFramePrefixBytes);
  file << static_cast<char>(control) << static_cast<char>(message.size())
       << static_cast<char>(message.size() >> 8U);
  file.write(reinterpret_cast<const char*>(message.data()), std::ssize(message));
}

struct Recorded final : ClientOutput {
  void open_stream() override {}
  void close_stream(bool /*flush*/) override {}
  void send_stream(Bytes frame) override { frames.emplace_back(frame.begin(), frame.end()); }
  std::size_t send_datagram(Bytes message) override { return message.size(); }

  std::vector<std::vector<std::uint8_t>> frames;
};

/// Uses each part of the wire that belongs to a game.
struct TalkativeRules final : StandardRules {
  void on_message(Game& game, const ShipStatus& ship, std::string_view kind,
                  std::string_view data) override {
    game.send(ShipId::none, kind, data);
    game.set_property("said", static_cast<std::int64_t>(data.size()));
    game.set_ship_property(ship.id, "kind", std::string(kind), Audience::team);
    game.add_object({.kind = "crate"});
    if (count(game.tick()) > 20) {
      game.change_mode(game.settings().mode);
    }
  }

  bool on_fire(Game& game, const FireOrder& /*order*/) override {
    if (count(game.tick()) > 20) {
      game.forbid("no");
    }
    return true;
  }
};

GameSettings small_skirmish() {
  GameSettings game;
  game.room.level = {.size = 6, .spheres = {{.centre = {2, 2, 2}}}};
  game.room.weapons[0] = {
      .lifetime = 0.4F, .damage = 100, .lock_angle = 180, .on_target_lost = OnTargetLost::retarget};
  game.drones = {{.count = 2, .fire_rate = 6}};
  return game;
}

void write_seeds(const std::filesystem::path& corpus, const char* name, const GameSettings& game,
                 bool compact) {
  const auto open = [&](const char* fuzzer) {
    std::filesystem::create_directories(corpus / fuzzer);
    return std::ofstream(corpus / fuzzer / name, std::ios::binary);
  };
  std::ofstream to_client = open("client_messages");
  std::ofstream to_server = open("server_messages");

  Settings settings;
  settings.game = game;
  sim::RawSession session(settings, compact, {.make_rules = [](const std::string& /*room*/) {
                            return std::make_unique<TalkativeRules>();
                          }});
  Recorded output;
  ClientCore core({.transport = Transport::tcp}, output, session.now);
  core.advance(session.now);

  for (int snapshot = 0; snapshot < 30; snapshot++) {
    const bool fires = snapshot % 4 == 3;
    for (const auto& frame : std::exchange(session.frames, {})) {
      write_record(to_client, 5 * 8 + (fires ? 128 : 0), frame);
      core.handle_stream(frame, session.now);
    }
    if (fires) {
      core.fire(0, {0, 0, 1}, ShipId{1}, session.now);
      if (game.room.weapons.size() > 1) {
        core.fire(1, {0, 0, 1}, MissileId::none + snapshot, session.now);
      }
    }
    if (snapshot == 4 && !game.room.classes.empty()) {
      core.lock(0, std::array{ShipId{1}, ShipId{2}});
      core.steer({.throttle = 1, .strafe_up = 1, .buttons = kBoostButton});
      core.choose_class(2);
    }
    if (snapshot == 2 || snapshot == 20) {
      core.send("chat", std::string(snapshot == 2 ? 400 : 4, 'x'));
    }
    core.advance(session.now);
    for (const auto& frame : std::exchange(output.frames, {})) {
      write_record(to_server, 3 * 4 + snapshot % 2, frame);
      session.send(Bytes(frame).subspan(kFramePrefixBytes));
    }
    session.run_ticks(3);
  }
}

}  // namespace
}  // namespace homing

int main(int argc, char** argv) try {
  const char* corpus = argc > 1 ? argv[1] : ".";
  homing::write_seeds(corpus, "compact", homing::small_skirmish(), true);
  homing::write_seeds(corpus, "plain", homing::small_skirmish(), false);
  homing::write_seeds(corpus, "arsenal-compact", homing::small_arsenal(), true);
  homing::write_seeds(corpus, "arsenal-plain", homing::small_arsenal(), false);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
