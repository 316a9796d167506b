#pragma once

#include <map>
#include <vector>

#include "arena/commands.hpp"

namespace homing {

struct StoredProperty {
  Value value;
  Audience audience = Audience::all;

  bool operator==(const StoredProperty&) const = default;
};

/// The properties of a room and its ships. The room's belong to ShipId::none.
class PropertyStore {
 public:
  using ByKey = std::map<std::string, StoredProperty, std::less<>>;

  /// Whether the owner exists is the caller's question.
  [[nodiscard]] Rejection check(const command::SetProperty& command) const;

  /// False if it changes nothing, or fails the check.
  bool set(const command::SetProperty& command);
  void remove_all_of(ShipId owner);

  [[nodiscard]] const ByKey& of(ShipId owner) const;
  [[nodiscard]] const Value& value_of(ShipId owner, std::string_view key) const;
  [[nodiscard]] const std::map<ShipId, ByKey>& by_owner() const { return by_owner_; }

  /// Replaces `commands` with those that would fill an empty store alike.
  void list(std::vector<command::SetProperty>& commands) const;

 private:
  std::map<ShipId, ByKey> by_owner_;
  std::size_t size_ = 0;
};

}  // namespace homing
