#include "arena/property_store.hpp"

#include "world/enums.hpp"
#include "world/message_limits.hpp"

namespace homing {

Rejection PropertyStore::check(const command::SetProperty& command) const {
  if (const Rejection rejection = check_property(command.key, command.value);
      rejection != Rejection::none) {
    return rejection;
  }
  const bool has_audience = command.owner == ShipId::none ? command.audience == Audience::all
                                                          : !spelling(command.audience).empty();
  if (!has_audience) {
    return Rejection::bad_value;
  }
  const ByKey& owned = of(command.owner);
  const bool adds_one = !command.value.is_nothing() && !owned.contains(command.key);
  const bool is_full = owned.size() >= kMaxPropertiesPerOwner || size_ >= kMaxPropertiesPerRoom;
  return adds_one && is_full ? Rejection::too_many_properties : Rejection::none;
}

bool PropertyStore::set(const command::SetProperty& command) {
  if (check(command) != Rejection::none) {
    return false;
  }
  ByKey& owned = by_owner_[command.owner];
  if (command.value.is_nothing()) {
    const std::size_t removed = owned.erase(command.key);
    size_ -= removed;
    return removed > 0;
  }

  const auto [place, is_new] = owned.try_emplace(command.key);
  size_ += is_new ? 1 : 0;
  StoredProperty& stored = place->second;
  if (stored.value == command.value && stored.audience == command.audience) {
    return false;
  }
  stored = {command.value, command.audience};
  return true;
}

void PropertyStore::remove_all_of(ShipId owner) {
  size_ -= of(owner).size();
  by_owner_.erase(owner);
}

const PropertyStore::ByKey& PropertyStore::of(ShipId owner) const {
  static const ByKey none;
  const auto found = by_owner_.find(owner);
  return found != by_owner_.end() ? found->second : none;
}

const Value& PropertyStore::value_of(ShipId owner, std::string_view key) const {
  static const Value nothing;
  const ByKey& owned = of(owner);
  const auto found = owned.find(key);
  return found != owned.end() ? found->second.value : nothing;
}

void PropertyStore::list(std::vector<command::SetProperty>& commands) const {
  commands.clear();
  for (const auto& [owner, owned] : by_owner_) {
    for (const auto& [key, stored] : owned) {
      commands.push_back({owner, key, stored.value, stored.audience});
    }
  }
}

}  // namespace homing
