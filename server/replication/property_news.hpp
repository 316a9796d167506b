#pragma once

#include <map>

#include "arena/arena.hpp"
#include "replication/outbox.hpp"

namespace homing {

/// Tells each client of the properties that it may know. An interval's changes are packed once for
/// each group of clients: everyone, a team, or one player. A client is in one group of each sort.
class PropertyNews {
 public:
  /// What is remembered of one client.
  struct Reader {
    TeamIndex team = 0;
    bool has_any = false;
  };

  /// Both must outlive it.
  PropertyNews(const Arena& arena, ParcelPacker& packer);

  /// Call after every step.
  void record(const TickReport& report, bool is_snapshot_tick);

  /// Call on a snapshot tick. With `afresh` the client may have missed earlier changes.
  void post(ShipId ship, Reader& reader, bool afresh, Outbox& outbox);

 private:
  struct Group {
    Audience audience = Audience::all;
    std::uint32_t which = 0;  ///< The team, or the ship.

    auto operator<=>(const Group&) const = default;
  };

  /// A property as clients were last told of it.
  struct Told {
    Value value;
    Group group;
  };

  using Changes = std::map<Group, std::vector<Property>>;

  void close_interval();
  void compare(ShipId owner, Changes& changes);
  [[nodiscard]] TeamIndex team_of(ShipId ship) const;
  [[nodiscard]] Group group_of(ShipId ship, Audience audience) const;

  const Arena& arena_;
  ParcelPacker& packer_;
  std::vector<ShipId> changed_owners_;
  std::map<ShipId, std::map<std::string, Told>> told_;
  std::map<Group, std::vector<SharedParcel>> parcels_;  ///< Of the last interval.
};

}  // namespace homing
