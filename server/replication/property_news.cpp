#include "replication/property_news.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "world/planted_fault.hpp"

namespace homing {

PropertyNews::PropertyNews(const Arena& arena, ParcelPacker& packer)
    : arena_(arena), packer_(packer) {
  for (const auto& [owner, owned] : arena.properties().by_owner()) {
    changed_owners_.push_back(owner);
  }
}

void PropertyNews::record(const TickReport& report, bool is_snapshot_tick) {
  changed_owners_.insert(changed_owners_.end(), report.property_changes.begin(),
                         report.property_changes.end());
  // The ship may have left, or changed its team.
  for (const ShipId ship : report.roster_changes) {
    if (told_.contains(ship)) {
      changed_owners_.push_back(ship);
    }
  }
  if (is_snapshot_tick) {
    close_interval();
  }
}

void PropertyNews::close_interval() {
  std::ranges::sort(changed_owners_);
  changed_owners_.erase(std::ranges::unique(changed_owners_).begin(), changed_owners_.end());
  Changes changes;
  for (const ShipId owner : changed_owners_) {
    compare(owner, changes);
  }
  changed_owners_.clear();

  parcels_.clear();
  for (const auto& [group, changed] : changes) {
    const Parcels packed = packer_.pack_properties(arena_.tick(), false, changed);
    parcels_[group].assign(packed.begin(), packed.end());
  }
}

// A property that moves to a smaller group is removed for the larger one. Groups are posted from
// the largest down, so a client that is in both ends up with the value.
void PropertyNews::compare(ShipId owner, Changes& changes) {
  const PropertyStore::ByKey& owned = arena_.properties().of(owner);
  std::map<std::string, Told>& told = told_[owner];
  std::erase_if(told, [&](const auto& entry) {
    const bool is_gone = !owned.contains(entry.first);
    if (is_gone) {
      changes[entry.second.group].push_back({owner, entry.first});
    }
    return is_gone;
  });

  for (const auto& [key, stored] : owned) {
    const Group group = group_of(owner, stored.audience);
    const auto [place, is_new] = told.try_emplace(key, Told{.group = group});
    Told& before = place->second;
    if (before.group != group && before.group.audience <= group.audience) {
      changes[before.group].push_back({owner, key});
    }
    if (before.group != group || before.value != stored.value) {
      before = {stored.value, group};
      changes[group].push_back({owner, key, stored.value});
    }
  }
  if (told.empty()) {
    told_.erase(owner);
  }
}

void PropertyNews::post(ShipId ship, Reader& reader, bool afresh, Outbox& outbox) {
  if (told_.empty() && !reader.has_any) {
    return;
  }
  const TeamIndex team = team_of(ship);
  const bool changed_team =
      std::exchange(reader.team, team) != team && kPlantedFault != Fault::old_team_remembered;
  const bool is_first = !std::exchange(reader.has_any, true);
  const std::array<Group, 3> groups{Group{}, Group{Audience::team, team},
                                    Group{Audience::owner, static_cast<std::uint32_t>(ship)}};

  if (!afresh && !changed_team && !is_first) {
    for (const Group& group : groups) {
      if (const auto found = parcels_.find(group); found != parcels_.end()) {
        outbox.post(found->second);
      }
    }
    return;
  }

  std::vector<Property> whole;
  for (const auto& [owner, owned] : told_) {
    for (const auto& [key, told] : owned) {
      if (std::ranges::count(groups, told.group) > 0) {
        whole.push_back({owner, key, told.value});
      }
    }
  }
  outbox.post(packer_.pack_properties(arena_.tick(), true, whole));
}

TeamIndex PropertyNews::team_of(ShipId ship) const {
  const Ship* found = arena_.find(ship);
  return found != nullptr ? found->entry.team : 0;
}

// No group has team 0 or ship 0, so a spectator is only among everyone.
PropertyNews::Group PropertyNews::group_of(ShipId ship, Audience audience) const {
  if (audience == Audience::all) {
    return {};
  }
  const TeamIndex team = audience == Audience::team ? team_of(ship) : 0;
  return team != 0 ? Group{Audience::team, team}
                   : Group{Audience::owner, static_cast<std::uint32_t>(ship)};
}

}  // namespace homing
