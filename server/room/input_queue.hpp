#pragma once

#include <array>
#include <utility>
#include <vector>

#include "arena/fire_control.hpp"
#include "homing/ids.hpp"
#include "schema/homing_generated.h"
#include "world/track.hpp"

namespace homing {

/// A player's sticks and locks, each waiting for the tick that it names. A ship flies one stick a
/// tick, so a client gains nothing by sending more of them, or by running its clock fast.
class InputQueue {
 public:
  /// How many ticks early an input or a shot may come.
  static constexpr std::int64_t kLongestLead = 128;

  /// `now` is the last tick that was stepped.
  void receive(const fb::Commands& commands, bool is_newest, Tick now);

  /// The stick to fly in `tick`. Without one for it, the last one holds. A button whose press
  /// came too late for its own tick is down in this one.
  Stick take(Tick tick);

  /// Whom to lock from `tick` on, or null if there is no news of that. Valid until the next call.
  const LockRequest* take_locking(Tick tick);

  /// The class that the player has asked for since the last call, or 0.
  ClassIndex take_class() { return std::exchange(wanted_class_, 0); }

  /// The newest tick that an input has come for.
  [[nodiscard]] Tick received() const { return received_; }

  void let_go();

 private:
  struct Waiting {
    Tick tick{};
    Stick stick;
  };

  struct WaitingLocking {
    Tick tick{};
    LockRequest request;
  };

  void receive_sticks(const fb::Commands& commands, bool is_newest, Tick now);
  void receive_locking(const fb::Locking* locking);
  void hold(Stick stick);
  Waiting& place_of(Tick tick) { return waiting_[count(tick) % kLongestLead]; }

  Tick received_{};
  Stick held_;
  std::uint16_t late_presses_ = 0;
  ClassIndex wanted_class_ = 0;
  std::uint8_t class_requests_ = 0;
  bool was_locking_ = false;
  std::vector<WaitingLocking> lockings_;  ///< By rising tick, so at most kLongestLead + 1.
  LockRequest locking_;
  std::array<Waiting, kLongestLead> waiting_{};
};

}  // namespace homing
