#pragma once

#include <optional>

#include "arena/match.hpp"
#include "replication/outbox.hpp"
#include "replication/plain_snapshot.hpp"

namespace homing {

/// Writes Updates, each of at most kMaxPacketBytes. A room's sessions take turns with one.
class UpdateWriter {
 public:
  /// What a client is told once for each snapshot, and never again.
  struct Status {
    Tick input_received{};
    ShotId shot_received = ShotId::none;
    std::uint32_t piece_received = 0;
    std::optional<fb::Stamp> stamp;
    std::optional<fb::OwnShip> own;
  };

  void begin(bool with_status);

  /// Adds what the ship's instruments show, if anything. Call it first, and finish with a Status.
  void add_cockpit(const Match& match, ShipId id, ShotId judged);

  /// Takes as many as fit, and marks them as sent. Returns how many of them were resends.
  std::size_t add_parcels(Outbox& outbox, Lane lane, Time now);

  /// Takes the next part, if there is one and it fits.
  void add_snapshot_part(UnsentParts& parts);

  /// The message is valid until the next begin().
  Bytes finish(Tick tick, const std::optional<Status>& status);

  /// Fills up the message from finish(), if it is nearly of full size. A client's datagrams cross
  /// the kernel as one if all but the last are of one size, which costs far less than sending each.
  [[nodiscard]] Bytes pad(Bytes message) const;

 private:
  flatbuffers::FlatBufferBuilder builder_;
  std::size_t spare_bytes_ = 0;
  bool has_status_ = false;
  flatbuffers::Offset<flatbuffers::Vector<flatbuffers::Offset<fb::Parcel>>> parcels_;
  flatbuffers::Offset<fb::Snapshot> snapshot_;
  flatbuffers::Offset<fb::Cockpit> cockpit_;
  std::vector<fb::Magazine> magazines_;
};

/// Null is a ship that the arena has yet to add.
fb::OwnShip to_own_ship(const Ship* ship);

}  // namespace homing
