// The part of StagedGame that speaks to the clients and to the room, and moves nothing.

#include <algorithm>

#include "arena/staged_game.hpp"
#include "world/message_limits.hpp"

namespace homing {

const Value& Game::claims(ShipId /*ship*/) const {
  static const Value none = ValueTable{};
  return none;
}

const Value& Game::ship_property(ShipId /*ship*/, std::string_view /*key*/) const {
  static const Value nothing;
  return nothing;
}

const Value& StagedGame::claims(ShipId ship) const {
  const auto found = claims_.find(ship);
  return found != claims_.end() ? found->second : Game::claims(ship);
}

Rejection StagedGame::send(ShipId to, std::string_view kind, std::string_view data) {
  if (const Rejection rejection = check_message(kind, data); rejection != Rejection::none) {
    return rejection;
  }
  if (messages_sent_ == kMaxMessagesPerTick ||
      message_bytes_sent_ + data.size() > kMaxMessageBytesPerTick) {
    return Rejection::too_many_messages;
  }

  // Rules often answer whoever owns a missile, who may be a drone or have left.
  if (const ShipStatus* ship = find(to);
      to == ShipId::none || (ship != nullptr && ship->is_player)) {
    messages_sent_++;
    message_bytes_sent_ += data.size();
    commands_.emplace_back(command::SendMessage{to, std::string(kind), std::string(data)});
  }
  return Rejection::none;
}

void StagedGame::note_message(ShipId from, const GameMessage& message) {
  commands_.emplace_back(command::ReceiveMessage{from, message.kind, message.data});
}

Rejection StagedGame::set_property(std::string_view key, const Value& value) {
  return stage_property({.key = std::string(key), .value = value});
}

Rejection StagedGame::set_ship_property(ShipId ship, std::string_view key, const Value& value,
                                        std::optional<Audience> audience) {
  if (find(ship) == nullptr) {
    return Rejection::no_ship;
  }
  const PropertyStore::ByKey& owned = properties_.of(ship);
  const auto present = owned.find(key);
  return stage_property(
      {ship, std::string(key), value,
       audience.value_or(present != owned.end() ? present->second.audience : Audience::all)});
}

Rejection StagedGame::stage_property(command::SetProperty command) {
  if (!properties_.set(command)) {
    return properties_.check(command);
  }
  commands_.emplace_back(std::move(command));
  return Rejection::none;
}

const Value& StagedGame::ship_property(ShipId ship, std::string_view key) const {
  return properties_.value_of(ship, key);
}

void StagedGame::forbid(std::string_view reason) {
  forbidding_ = to_reason(reason);
}

void StagedGame::kick(ShipId ship, std::string_view reason) {
  const ShipStatus* status = find(ship);
  if (status != nullptr && status->is_player &&
      std::ranges::find(orders_.kicks, ship, &Kick::ship) == orders_.kicks.end()) {
    orders_.kicks.push_back({ship, to_reason(reason)});
  }
}

void StagedGame::declare_draw() {
  commands_.emplace_back(command::DeclareDraw{});
}

bool StagedGame::change_mode(std::string_view mode) {
  const bool exists = mode == settings_.mode || std::ranges::count(settings_.modes, mode) > 0;
  if (exists) {
    orders_.next_mode = mode;
  }
  return exists;
}

void StagedGame::finish(const Value& result) {
  if (std::exchange(is_finished_, true)) {
    return;
  }
  result_ = {.mode = settings_.mode, .result = result};
  for (const ShipStatus& ship : statuses_) {
    if (ship.is_player) {
      result_->players.push_back({ship.name, ship.score,
                                  ship.team != 0 ? settings_.room.teams[ship.team - 1] : "",
                                  claims(ship.id)});
    }
  }
}

void StagedGame::close_room(std::string_view reason) {
  orders_.closing_reason = to_reason(reason);
}

}  // namespace homing
