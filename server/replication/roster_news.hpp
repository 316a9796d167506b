#pragma once

#include <map>

#include "replication/interval_log.hpp"
#include "replication/parcel.hpp"

namespace homing {

/// What one interval changed in the roster. Most changes are to a ship's standing alone, which
/// takes a quarter of the bytes of its whole entry.
class RosterNews {
 public:
  /// Call it for every interval, whether or not anybody is told.
  void record(const Arena& arena, const IntervalLog& log);

  /// Valid until the packer's next call.
  Parcels pack(ParcelPacker& packer, Tick tick, bool with_standings) const;

 private:
  std::map<ShipId, RosterEntry> entries_;  ///< As the last interval left them.
  std::vector<const RosterEntry*> changed_;
  std::vector<ShipId> removed_;

  // `changed_` in two parts.
  std::vector<fb::Standing> standings_;
  std::vector<const RosterEntry*> otherwise_changed_;
};

}  // namespace homing
