#pragma once

#include <array>

#include "homing/ids.hpp"
#include "schema/homing_generated.h"
#include "world/track.hpp"

namespace homing {

/// A player's sticks, each waiting for the tick that it names. A ship flies one stick a tick, so
/// a client gains nothing by sending more of them, or by running its clock fast.
class InputQueue {
 public:
  /// How many ticks early an input or a shot may come.
  static constexpr std::int64_t kLongestLead = 128;

  /// `now` is the last tick that was stepped.
  void receive(const fb::Commands& commands, bool is_newest, Tick now);

  /// The stick to fly in `tick`. Without one for it, the last one holds.
  Stick take(Tick tick);

  /// The newest tick that an input has come for.
  [[nodiscard]] Tick received() const { return received_; }

  void let_go();

 private:
  struct Waiting {
    Tick tick{};
    Stick stick;
  };

  Waiting& place_of(Tick tick) { return waiting_[count(tick) % kLongestLead]; }

  Tick received_{};
  Stick held_;
  std::array<Waiting, kLongestLead> waiting_{};
};

}  // namespace homing
