#pragma once

#include <string>

#include "client/core/client_core.hpp"
#include "wire/simulated_link.hpp"

namespace homing::js {

/// A core's transport: JavaScript's WebSocket, behind a bad network that may change at any time.
/// It also stands between the core and the game's cache of meshes.
class WebSocket final : public ClientOutput {
 public:
  void simulate(const LinkFaults& faults);

  void on_opened() { has_just_opened_ = true; }
  void on_message(Bytes bytes, Time now);
  void on_closed(std::string why, Time now);
  void on_cached_mesh(std::vector<std::uint8_t> packed);

  /// Gives `core` what has come through, lets it act, and sends what is due.
  void run(ClientCore& core, Time now);

  /// Time::max() while nothing is held back.
  [[nodiscard]] Time next_due() const { return std::min(in_.next_due(), out_.next_due()); }

 private:
  void open_stream() override;
  void close_stream(bool flush) override;
  void send_stream(Bytes frame) override { out_.send(frame, now_); }
  std::size_t send_datagram(Bytes /*message*/) override { return 0; }
  std::shared_ptr<const LevelMesh> find_mesh(std::uint64_t hash) override;
  void keep_mesh(const std::shared_ptr<const LevelMesh>& mesh) override;
  void send_due(Time by);

  SimulatedLink in_{SimulatedLink::Kind::stream, {}, 1};  ///< An empty chunk is the stream's end.
  SimulatedLink out_{SimulatedLink::Kind::stream, {}, 2};
  Time now_;
  bool has_just_opened_ = false;
  std::string why_closed_;
  std::optional<std::uint64_t> wanted_mesh_;  ///< The hash that the cache was asked for.
  std::shared_ptr<const LevelMesh> cached_mesh_;
};

}  // namespace homing::js
