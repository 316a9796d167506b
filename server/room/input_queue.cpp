#include "room/input_queue.hpp"

#include <algorithm>

#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "world/weapon_fields.hpp"

namespace homing {
namespace {

fb::StickExtra extra_at(const fb::Commands& commands, std::size_t index) {
  const auto* extras = commands.input_extras();
  return extras != nullptr && index < extras->size() ? *extras->Get(index) : fb::StickExtra{};
}

}  // namespace

void InputQueue::receive(const fb::Commands& commands, bool is_newest, Tick now) {
  receive_sticks(commands, is_newest, now);
  if (is_newest) {
    receive_locking(commands.locking());
    if (std::exchange(class_requests_, commands.class_requests()) != commands.class_requests()) {
      wanted_class_ = commands.ship_class();
    }
  }
}

void InputQueue::receive_sticks(const fb::Commands& commands, bool is_newest, Tick now) {
  Tick tick{commands.first_input_tick()};
  const bool names_ticks = tick != Tick{} && is_plausible(tick);
  std::size_t index = 0;
  for_each_struct(commands.inputs(), [&](const fb::Stick& input) {
    const Stick stick = from_wire(input, extra_at(commands, index++));
    if (!names_ticks) {
      hold(is_newest ? stick : held_);
      return;
    }
    if (tick > received_ && tick - now <= kLongestLead) {
      received_ = tick;
      if (tick > now) {
        place_of(tick) = {tick, stick};
      } else {
        // Too late for its own tick, but still the newest word on where the stick is.
        hold(stick);
      }
    }
    tick = tick + 1;
  });
}

/// It waits for the newest stick's tick, so that it does not overtake a shot that came before it.
void InputQueue::receive_locking(const fb::Locking* locking) {
  if (!std::exchange(was_locking_, locking != nullptr) && locking == nullptr) {
    return;
  }
  LockRequest request;
  if (locking != nullptr && locking->targets() != nullptr) {
    request = {locking->weapon(), {}, locking->ticks_behind()};
    for (std::uint32_t i = 0; i < locking->targets()->size() && i < kMaxLocks; ++i) {
      request.targets.push_back(ShipId{locking->targets()->Get(i)});
    }
  }
  if (!lockings_.empty() && lockings_.back().tick == received_) {
    lockings_.pop_back();
  }
  lockings_.push_back({received_, std::move(request)});
}

void InputQueue::hold(Stick stick) {
  late_presses_ |= stick.buttons & ~held_.buttons;
  held_ = stick;
}

Stick InputQueue::take(Tick tick) {
  if (const Waiting& waiting = place_of(tick); waiting.tick == tick) {
    held_ = waiting.stick;
  }
  Stick stick = held_;
  stick.buttons |= std::exchange(late_presses_, 0);
  return stick;
}

const LockRequest* InputQueue::take_locking(Tick tick) {
  const auto later = std::ranges::upper_bound(lockings_, tick, {}, &WaitingLocking::tick);
  if (later == lockings_.begin()) {
    return nullptr;
  }
  locking_ = std::move(std::prev(later)->request);
  lockings_.erase(lockings_.begin(), later);
  return &locking_;
}

void InputQueue::let_go() {
  *this = {};
  lockings_.emplace_back();
}

}  // namespace homing
