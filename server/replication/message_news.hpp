#pragma once

#include <functional>

#include "arena/commands.hpp"
#include "replication/parcel.hpp"

namespace homing {

/// Gathers the rules' messages until the next snapshot, so that they ride with it.
class MessageNews {
 public:
  /// Call after every step, with its commands.
  void record(Tick tick, std::span<const Command> commands);

  /// Calls `post` with each run of messages that have the same recipient, in order, and forgets
  /// them. ShipId::none is everyone.
  void flush(ParcelPacker& packer, const std::function<void(ShipId to, Parcels)>& post);

 private:
  struct Run {
    ShipId to = ShipId::none;
    std::vector<MessagePiece> pieces;
  };

  std::vector<Run> runs_;
};

}  // namespace homing
