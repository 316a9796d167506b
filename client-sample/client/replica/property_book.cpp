#include "client/replica/property_book.hpp"

#include <algorithm>
#include <utility>

#include "world/message_limits.hpp"

namespace homing {
namespace {

/// Enough for every property in a parcel of its own.
constexpr std::size_t kMaxWaitingPropertyChanges = 2 * kMaxPropertiesPerRoom;

std::pair<ShipId, std::string_view> place_of(const Property& property) {
  return {property.ship, property.key};
}

}  // namespace

PropertyChange read_properties(const fb::Properties& properties) {
  PropertyChange change{Tick{properties.tick()}, properties.fresh(), properties.more()};
  if (properties.changed() != nullptr) {
    for (const fb::Property* wire : *properties.changed()) {
      Property property = read_property(*wire);
      if (check_property(property.key, property.value) == Rejection::none) {
        change.changed.push_back(std::move(property));
      }
    }
  }
  return change;
}

void PropertyBook::add(PropertyChange change) {
  // The server has started again, and the rest of those will never come.
  if (change.fresh) {
    waiting_.resize(waiting_.size() - std::exchange(unfinished_, 0));
  }
  unfinished_ = change.more ? unfinished_ + 1 : 0;
  waiting_.push_back(std::move(change));
  if (waiting_.size() > kMaxWaitingPropertyChanges) {
    apply_oldest();
    unfinished_ = std::min(unfinished_, waiting_.size());
  }
}

void PropertyBook::apply_through(Tick tick) {
  while (waiting_.size() > unfinished_ && waiting_.front().tick <= tick) {
    apply_oldest();
  }
}

void PropertyBook::apply_oldest() {
  PropertyChange& change = waiting_.front();
  if (change.fresh) {
    entries_.clear();
  }
  for (Property& property : change.changed) {
    const auto place = std::ranges::lower_bound(entries_, place_of(property), {}, place_of);
    const bool is_known = place != entries_.end() && place_of(*place) == place_of(property);
    if (is_known && property.value.is_nothing()) {
      entries_.erase(place);
    } else if (is_known) {
      place->value = std::move(property.value);
    } else if (!property.value.is_nothing() && entries_.size() < 2 * kMaxPropertiesPerRoom) {
      entries_.insert(place, std::move(property));
    }
  }
  waiting_.pop_front();
}

const Value& PropertyBook::value_of(ShipId ship, std::string_view key) const {
  static const Value nothing;
  const std::pair wanted(ship, key);
  const auto place = std::ranges::lower_bound(entries_, wanted, {}, place_of);
  return place != entries_.end() && place_of(*place) == wanted ? place->value : nothing;
}

}  // namespace homing
