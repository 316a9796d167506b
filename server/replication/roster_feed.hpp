#pragma once

#include "replication/broadcast.hpp"
#include "replication/outbox.hpp"

namespace homing {

/// Keeps one client's scoreboard up to date within a share of its budget. Usually that is the
/// room's common news. When there is too much of it, changed ships wait their turn instead.
class RosterFeed {
 public:
  /// `packer` must outlive it.
  explicit RosterFeed(ParcelPacker& packer) : packer_(packer) {}

  void set_versions(const Versions& versions) { reads_standings_ = versions.layout >= 2; }

  /// `budget` is the client's bytes for one interval. With `afresh` the client has no roster yet.
  void post(Broadcast& broadcast, ShipId own, bool afresh, double budget, Outbox& outbox);

 private:
  bool post_shared(Broadcast& broadcast, bool afresh, Outbox& outbox);
  void note_changes(const Broadcast& broadcast, bool afresh);
  void post_some_changes(Broadcast& broadcast, ShipId own, Outbox& outbox);
  void post_own_events(const Broadcast& broadcast, ShipId own, Outbox& outbox);

  ParcelPacker& packer_;
  bool reads_standings_ = false;
  double credit_ = 0;
  bool owes_fresh_ = false;
  std::vector<ShipId> changed_;  ///< And not yet sent, by id.
  ShipId turn_ = ShipId::none;

  std::vector<const RosterEntry*> entries_;
  std::vector<ShipId> ids_;
  std::vector<fb::Event> events_;
};

}  // namespace homing
