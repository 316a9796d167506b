#pragma once

#include <vector>

#include "arena/arena.hpp"
#include "replication/parcel.hpp"

namespace homing {

/// Appends a missile's event as a client of `protocol` knows it. Protocol 1 has no word for a split
/// or an interception, so its clients see a detonation, and they are not told of a decoying.
void add_missile_event(Event event, std::uint32_t protocol, std::vector<fb::Event>& events);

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
  [[nodiscard]] std::size_t entities_per_part() const;
  static_assert(sizeof(fb::ShipState) <= sizeof(fb::MissileState));

  [[nodiscard]] std::span<const fb::ShipState> ships_in(std::size_t part) const;
  [[nodiscard]] std::span<const fb::MissileState> missiles_in(std::size_t part) const;
  [[nodiscard]] std::span<const fb::MissileLinks> links_in(std::size_t part) const;

  Tick tick_{};
  std::vector<fb::ShipState> ships_;
  std::vector<fb::MissileState> missiles_;
  std::vector<fb::MissileLinks> links_;  ///< Beside `missiles_`, or empty if none has any.
};

/// The parts of the newest snapshot that one client has yet to be sent. They go round from wherever
/// the last snapshot stopped, so that none is always the one cut.
class UnsentParts {
 public:
  /// What is unsent of the last snapshot is stale by now. `snapshot` may be null.
  void replace(const PlainSnapshot* snapshot) {
    snapshot_ = snapshot;
    left_ = snapshot != nullptr ? snapshot->parts() : 0;
    next_ = left_ > 0 ? next_ % left_ : next_;
  }

  [[nodiscard]] bool empty() const { return left_ == 0; }
  [[nodiscard]] std::size_t next_bytes() const { return snapshot_->wire_bytes(next_); }

  flatbuffers::Offset<fb::Snapshot> write_next(flatbuffers::FlatBufferBuilder& builder) {
    const std::size_t part = next_;
    next_ = (part + 1) % snapshot_->parts();
    left_--;
    return snapshot_->write(builder, part);
  }

 private:
  const PlainSnapshot* snapshot_ = nullptr;
  std::size_t left_ = 0;
  std::size_t next_ = 0;
};

}  // namespace homing
