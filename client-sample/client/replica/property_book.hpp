#pragma once

#include <deque>
#include <span>
#include <vector>

#include "wire/game_news.hpp"

namespace homing {

struct PropertyChange {
  Tick tick{};
  bool fresh = false;
  bool more = false;
  std::vector<Property> changed;
};

/// Leaves out any property that is beyond the limits.
PropertyChange read_properties(const fb::Properties& properties);

/// The properties that this client may know. Changes wait for their tick, as the roster's do.
class PropertyBook {
 public:
  /// In the order that the server sent them.
  void add(PropertyChange change);
  void apply_through(Tick tick);

  [[nodiscard]] std::span<const Property> entries() const { return entries_; }
  [[nodiscard]] const Value& value_of(ShipId ship, std::string_view key) const;

 private:
  void apply_oldest();

  std::deque<PropertyChange> waiting_;
  std::size_t unfinished_ = 0;  ///< How many of the newest wait for more that belong with them.
  std::vector<Property> entries_;
};

}  // namespace homing
