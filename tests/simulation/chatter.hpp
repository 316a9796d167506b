#pragma once

// The game that the chaos run plays. It uses all that rules can say and direct, and keeps the
// accounts that clients are held to.

#include <map>

#include "simulation/pilot.hpp"

namespace homing::sim {

/// Only its owner may ever see a property with this key.
constexpr std::string_view kSecretKey = "secret";

/// The `number`th message of a series. Some are long enough to need several pieces.
std::string chatter(std::size_t number);

/// It outlives the rules, which a restart replaces.
struct ChatterLog {
  bool is_talking = false;  ///< Until then, a client may have joined too late for a message.
  std::map<ShipId, std::vector<std::string>> heard;
  std::vector<std::pair<ShipId, GameMessage>> sent;  ///< With its recipient, or none for all.

  void note_sent(const Match& match);
  [[nodiscard]] std::vector<GameMessage> sent_to(ShipId ship) const;
};

/// What that ship's pilot may know, worked out from the arena alone.
std::vector<Property> properties_for(ShipId ship, const Arena& arena);

class ChatterRules final : public StandardRules {
 public:
  explicit ChatterRules(ChatterLog& log) : log_(log) {}

  void on_message(Game& game, const ShipStatus& ship, std::string_view kind,
                  std::string_view data) override;
  void on_tick(Game& game) override;

 private:
  ChatterLog& log_;
  ShipId object_ = ShipId::none;
};

}  // namespace homing::sim
