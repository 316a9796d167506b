#include "program/server_control.hpp"

#include <utility>

#include "net/room_requests.hpp"
#include "net/router.hpp"

namespace homing {

ServerControl::Attachment::Attachment(ServerControl& control, GameServer& server)
    : control_(control) {
  const std::scoped_lock lock(control_.mutex_);
  control_.server_ = &server;
}

ServerControl::Attachment::~Attachment() {
  const std::scoped_lock lock(control_.mutex_);
  control_.server_ = nullptr;
  control_.reload_replies_.clear();
}

void ServerControl::if_attached(const ControlReply& reply, const std::function<void()>& act) {
  if (const std::scoped_lock lock(mutex_); server_ != nullptr) {
    act();
    return;
  }
  reply(ControlError{ControlError::Code::shutting_down, "the server is starting or stopping"});
}

void ServerControl::ask_room(const std::string& room, const ControlReply& reply,
                             const std::function<ControlResult(Host&, Time)>& carry_out) {
  if_attached(reply, [&] {
    server_->post([=](Router& router) { router.ask_room(room, {carry_out, reply}); });
  });
}

void ServerControl::open_room(std::string name, std::string mode, ControlReply reply) {
  if_attached(reply,
              [&] { server_->post([=](Router& router) { router.open_room(name, mode, reply); }); });
}

void ServerControl::describe_room(std::string name, ControlReply reply) {
  ask_room(name, reply, [=](Host& host, Time) { return detail_of_room(host, name); });
}

void ServerControl::close_room(std::string name, ControlReply reply) {
  ask_room(name, reply, [=](Host& host, Time now) { return close_named_room(host, name, now); });
}

void ServerControl::kick(std::string room, ShipId ship, ControlReply reply) {
  ask_room(room, reply, [=](Host& host, Time now) { return kick_player(host, room, ship, now); });
}

void ServerControl::reload(ControlReply reply) {
  if_attached(reply, [&] {
    reload_replies_.push_back(reply);
    reload_signal_.raise();
  });
}

std::vector<ControlReply> ServerControl::take_reload_replies() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reload_replies_, {});
}

}  // namespace homing
