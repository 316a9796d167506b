#pragma once

#include <memory>

#include "replication/broadcast.hpp"
#include "replication/outbox.hpp"
#include "replication/view.hpp"

namespace homing {

/// How often a view chooses afresh what to hold.
constexpr int kChoicesPerSecond = 4;

/// When not everything fits, ships may take this much of the payload.
constexpr double kShipsShare = 0.6;

/// A client's bytes for one interval, in terms of ships and missiles.
struct Plan {
  Capacity capacity;
  Allowance allowance;
  double whole_room_share = 0;  ///< Of the payload, that the whole room would take.
};

/// All that a Feed does differently for `compact` and for `plain`.
class Encoder {
 public:
  virtual ~Encoder() = default;

  /// `payload` is the bytes for news in one interval, and `backlog` those that wait to be sent.
  virtual Plan plan(Broadcast& broadcast, const View& view, double payload, double backlog) = 0;

  /// Whether the whole room's news is of use only to a client that already has every missile.
  [[nodiscard]] virtual bool is_incremental() const = 0;

  // Each posts the interval's news, and returns the snapshot to send beside it, if any.
  virtual const PlainSnapshot* post_whole(Broadcast& broadcast, Outbox& outbox) = 0;
  virtual const PlainSnapshot* post_view(Broadcast& broadcast, const View& view,
                                         ViewScratch& scratch, Outbox& outbox) = 0;
};

/// `packer` must outlive the encoder.
std::unique_ptr<Encoder> make_compact_encoder(std::uint32_t layout, ParcelPacker& packer);
std::unique_ptr<Encoder> make_plain_encoder(std::uint32_t protocol, ParcelPacker& packer);

}  // namespace homing
