#include "room/input_queue.hpp"

#include "wire/convert.hpp"
#include "wire/message.hpp"

namespace homing {

void InputQueue::receive(const fb::Commands& commands, bool is_newest, Tick now) {
  Tick tick{commands.first_input_tick()};
  if (tick == Tick{} || !is_plausible(tick)) {
    for_each_struct(commands.inputs(),
                    [&](const fb::Stick& stick) { held_ = is_newest ? from_wire(stick) : held_; });
    return;
  }

  for_each_struct(commands.inputs(), [&](const fb::Stick& stick) {
    if (tick > received_ && tick - now <= kLongestLead) {
      received_ = tick;
      if (tick > now) {
        place_of(tick) = {tick, from_wire(stick)};
      } else {
        // Too late for its own tick, but still the newest word on where the stick is.
        held_ = from_wire(stick);
      }
    }
    tick = tick + 1;
  });
}

Stick InputQueue::take(Tick tick) {
  if (const Waiting& waiting = place_of(tick); waiting.tick == tick) {
    held_ = waiting.stick;
  }
  return held_;
}

void InputQueue::let_go() {
  *this = {};
}

}  // namespace homing
