#pragma once

#include "bots/play/dice.hpp"
#include "script/sandbox.hpp"

namespace homing::bots {

/// The one sandbox in which all the bots of a run take their turns. A turn lasts from one wait to
/// the next, and has its own allowance of time.
class Interpreter {
 public:
  explicit Interpreter(script::Source scenario);

  script::Sandbox& sandbox() { return sandbox_; }
  [[nodiscard]] const script::Source& scenario() const { return sources_.main(); }

  /// Starts a turn in which math.random draws on `dice`, which must outlive the turn.
  script::Sandbox& for_turn(Dice& dice);

 private:
  script::Sources sources_;
  Dice* dice_ = nullptr;
  script::Sandbox sandbox_;
};

}  // namespace homing::bots
