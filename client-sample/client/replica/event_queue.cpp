#include "client/replica/event_queue.hpp"

#include <algorithm>
#include <iterator>

#include "world/event_order.hpp"

namespace homing {

void EventQueue::add(const Event& event, std::uint64_t parcel) {
  if (event.tick - swept_at_ > memory_) {
    swept_at_ = event.tick;
    std::erase_if(events_,
                  [&](const Queued& old) { return event.tick - old.event.tick > memory_; });
  }
  if (events_.size() < kMaxEvents) {
    events_.push_back({event, parcel});
  }
}

void EventQueue::release(Tick tick, std::vector<Event>& due) {
  const auto is_due = [&](const Queued& queued) { return queued.event.tick <= tick; };
  released_.clear();
  std::ranges::copy_if(events_, std::back_inserter(released_), is_due);
  std::erase_if(events_, is_due);
  if (!std::ranges::is_sorted(released_, {}, &Queued::parcel)) {
    std::ranges::stable_sort(released_, {}, &Queued::parcel);
  }

  const auto first = due.size();
  std::ranges::transform(released_, std::back_inserter(due), &Queued::event);
  sort_events(std::span(due).subspan(first));
}

}  // namespace homing
