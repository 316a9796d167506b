#include "simulation/chatter.hpp"

namespace homing::sim {

std::string chatter(std::size_t number) {
  return std::to_string(number) + std::string(number % 7 == 0 ? number * 331 % 1500 : 0, '.');
}

void ChatterLog::note_sent(const Match& match) {
  for (const Command& command : match.commands()) {
    if (const auto* message = std::get_if<command::SendMessage>(&command)) {
      sent.emplace_back(message->to,
                        GameMessage{match.arena().tick(), message->kind, message->data});
    }
  }
}

std::vector<GameMessage> ChatterLog::sent_to(ShipId ship) const {
  std::vector<GameMessage> messages;
  for (const auto& [to, message] : sent) {
    if (to == ship || to == ShipId::none) {
      messages.push_back(message);
    }
  }
  return messages;
}

std::vector<Property> properties_for(ShipId ship, const Arena& arena) {
  const Ship* own = arena.find(ship);
  const TeamIndex team = own != nullptr ? own->entry.team : 0;
  std::vector<Property> visible;
  for (const auto& [owner, owned] : arena.properties().by_owner()) {
    for (const auto& [key, stored] : owned) {
      if (stored.audience == Audience::all || owner == ship ||
          (stored.audience == Audience::team && team != 0 &&
           arena.find(owner)->entry.team == team)) {
        visible.push_back({owner, key, stored.value});
      }
    }
  }
  return visible;
}

void ChatterRules::on_message(Game& game, const ShipStatus& ship, std::string_view kind,
                              std::string_view data) {
  log_.heard[ship.id].emplace_back(data);
  if (log_.is_talking) {
    game.send(game.random() < 0.5F ? ship.id : ShipId::none, kind, data);
  }
}

void ChatterRules::on_tick(Game& game) {
  StandardRules::on_tick(game);
  if (!log_.is_talking || game.ships().empty()) {
    return;
  }
  const auto below = [&](std::size_t limit) {
    return static_cast<std::size_t>(game.random() * static_cast<float>(limit));
  };
  const ShipId ship = game.ships()[below(game.ships().size())].id;
  const Value value = below(4) == 0 ? Value() : Value(chatter(below(8)).substr(0, 300));

  switch (below(24)) {
    case 0:
    case 1:
      game.set_property("room-" + std::to_string(below(4)), value);
      break;
    case 2:
    case 3:
    case 4:
      game.set_ship_property(ship, "ship-" + std::to_string(below(2)), value,
                             static_cast<Audience>(below(3)));
      break;
    case 5:
      game.set_ship_property(ship, kSecretKey, value, Audience::owner);
      break;
    case 6:
      game.set_team(ship, static_cast<TeamIndex>(below(3)));
      break;
    case 7:
      game.visit_missiles({}, 6, [&](const MissileStatus& missile) {
        below(4) == 0 ? game.detonate(missile.id) : game.retarget(missile.id, ship);
      });
      break;
    case 8:
      game.remove_ship(object_);
      object_ = game.add_object({.kind = "buoy",
                                 .pose = {{-4, 0, 0}},
                                 .lockable = below(2) == 0,
                                 .solid = below(2) == 0});
      break;
    default:
      break;
  }
}

}  // namespace homing::sim
