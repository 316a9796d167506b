#pragma once

#include <vector>

#include "arena/arena.hpp"
#include "replication/parcel.hpp"

namespace homing {

/// Poses as floats, cut into parts that each fit in a datagram and are of use alone.
class PlainSnapshot {
 public:
  void begin(Tick tick);

  /// Each kind in rising order of id.
  void add(const ShipView& ship);
  void add(const MissileView& missile);

  [[nodiscard]] std::size_t parts() const;

  /// At least what the part adds to an Update.
  [[nodiscard]] std::size_t wire_bytes(std::size_t part) const;
  flatbuffers::Offset<fb::Snapshot> write(flatbuffers::FlatBufferBuilder& builder,
                                          std::size_t part) const;

 private:
  /// Ships come first, and share a part with the first missiles.
  static constexpr std::size_t kEntitiesPerPart = kMaxParcelPayloadBytes / sizeof(fb::MissileState);
  static_assert(sizeof(fb::ShipState) <= sizeof(fb::MissileState));

  [[nodiscard]] std::span<const fb::ShipState> ships_in(std::size_t part) const;
  [[nodiscard]] std::span<const fb::MissileState> missiles_in(std::size_t part) const;

  Tick tick_{};
  std::vector<fb::ShipState> ships_;
  std::vector<fb::MissileState> missiles_;
};

}  // namespace homing
