#include "client/replica/event_queue.hpp"

#include <algorithm>
#include <iterator>

#include "world/event_order.hpp"

namespace homing {

void EventQueue::add(const Event& event) {
  if (event.tick - swept_at_ > memory_) {
    swept_at_ = event.tick;
    std::erase_if(events_, [&](const Event& old) { return event.tick - old.tick > memory_; });
  }
  if (events_.size() < kMaxEvents) {
    events_.push_back(event);
  }
}

void EventQueue::release(Tick tick, std::vector<Event>& due) {
  const auto is_due = [&](const Event& event) { return event.tick <= tick; };
  const auto first = due.size();
  std::ranges::copy_if(events_, std::back_inserter(due), is_due);
  std::erase_if(events_, is_due);
  sort_events(std::span(due).subspan(first));
}

}  // namespace homing
