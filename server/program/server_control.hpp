#pragma once

#include <mutex>
#include <vector>

#include "net/game_server.hpp"
#include "ops/control.hpp"
#include "program/reload_signal.hpp"

namespace homing {

/// Takes the admin port's requests to the threads that can answer them. That port opens before
/// the game server and closes after it, and meanwhile every request is refused.
class ServerControl final : public Control {
 public:
  /// While it lives, requests go to the server.
  class Attachment {
   public:
    Attachment(ServerControl& control, GameServer& server);
    ~Attachment();
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;

   private:
    ServerControl& control_;
  };

  explicit ServerControl(const ReloadSignal& reload_signal) : reload_signal_(reload_signal) {}

  void open_room(std::string name, std::string mode, ControlReply reply) override;
  void describe_room(std::string name, ControlReply reply) override;
  void close_room(std::string name, ControlReply reply) override;
  void kick(std::string room, ShipId ship, ControlReply reply) override;

  /// Raises the signal. Whoever waits for that takes the replies, and then reloads.
  void reload(ControlReply reply) override;
  std::vector<ControlReply> take_reload_replies();

 private:
  void if_attached(const ControlReply& reply, const std::function<void()>& act);
  void ask_room(const std::string& room, const ControlReply& reply,
                const std::function<ControlResult(Host&, Time)>& carry_out);

  const ReloadSignal& reload_signal_;
  std::mutex mutex_;
  GameServer* server_ = nullptr;
  std::vector<ControlReply> reload_replies_;
};

}  // namespace homing
