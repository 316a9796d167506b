#include "net/room_requests.hpp"

#include <fmt/core.h>

#include "ops/log.hpp"
#include "room/room.hpp"

namespace homing {
namespace {

PlayerDetail describe_player(Session& session, const Arena& arena) {
  const Entrant& entrant = *session.profile().player;
  PlayerDetail player{.ship = session.ship(),
                      .name = entrant.name,
                      .subject = std::string(entrant.claims["sub"].text_or("")),
                      .connected = session.is_connected()};

  // A joiner's ship enters the arena in the next tick.
  TeamIndex team = entrant.team;
  if (const Ship* ship = arena.find(session.ship())) {
    team = ship->entry.team;
    player.score = ship->entry.score;
    player.alive = ship->slot != Slot::none;
  }
  if (const std::vector<std::string>& teams = arena.room().teams;
      team > 0 && team <= teams.size()) {
    player.team = teams[team - 1];
  }
  return player;
}

}  // namespace

ControlError no_such_room(const std::string& name) {
  return {ControlError::Code::no_such_room, "there is no room " + quote_for_log(name)};
}

ControlResult detail_of_room(const Host& host, const std::string& name) {
  const Room* room = host.find_room(name);
  if (room == nullptr) {
    return no_such_room(name);
  }
  RoomDetail detail{.status = host.status_of(name), .finished = room->match().is_finished()};
  for (const auto& session : room->sessions()) {
    if (session->ship() != ShipId::none) {
      detail.players.push_back(describe_player(*session, room->arena()));
    }
  }
  for (const auto& [key, stored] : room->arena().properties().of(ShipId::none)) {
    detail.properties.push_back({.key = key, .value = stored.value});
  }
  return detail;
}

ControlResult close_named_room(Host& host, const std::string& name, Time now) {
  if (host.find_room(name) == nullptr) {
    return no_such_room(name);
  }
  host.close_room(name, {CloseReason::room_closed, "the server has closed the room"}, now);
  return {};
}

ControlResult kick_player(Host& host, const std::string& room, ShipId ship, Time now) {
  if (host.find_room(room) == nullptr) {
    return no_such_room(room);
  }
  if (!host.kick(room, ship, now)) {
    return ControlError{ControlError::Code::no_such_player,
                        fmt::format("no player in room {} has ship {}", quote_for_log(room),
                                    static_cast<std::uint64_t>(ship))};
  }
  return {};
}

}  // namespace homing
