// A compact missile costs bytes only when it enters the view and when it ends.

#include <algorithm>
#include <cmath>

#include "replication/encoder.hpp"

namespace homing {
namespace {

// Estimates, each with a part of the missile's end. The pacer holds the real limit.
constexpr double kLaunchBytes = 10;
constexpr double kFullStateBytes = 35;

/// Even without a budget a view fills no faster than this, to spare the client's socket buffer.
constexpr double kMaxFillBytesPerSecond = 1'000'000;

constexpr std::size_t kUnlimitedMissiles = std::size_t{1} << 30U;

std::optional<std::uint32_t> checksum_of(const View& view, Broadcast& broadcast) {
  const Swarm& missiles = broadcast.arena().missiles();
  if (view.missiles().size() == missiles.size()) {
    return broadcast.checksum();
  }
  if (!broadcast.is_turn(1)) {
    return {};
  }
  std::uint32_t sum = 0;
  for (const MissileId id : view.missiles()) {
    sum += checksum(*missiles.find(id));
  }
  return sum;
}

class CompactEncoder final : public Encoder {
 public:
  CompactEncoder(std::uint32_t layout, ParcelPacker& packer) : layout_(layout), packer_(packer) {}

  Plan plan(Broadcast& broadcast, const View& view, double payload, double backlog) override {
    const Broadcast::WholeBlock& whole = broadcast.whole_block(layout_);
    const double snapshot_rate = broadcast.room().snapshot_rate;
    const double whole_share = whole.bytes / payload;
    const std::size_t ships =
        whole_share <= 1 ? kMaxSlots : how_many(payload * kShipsShare, whole.bytes_per_track, 2);

    const double tracks = static_cast<double>(view.ships().size()) * whole.bytes_per_track;
    const double for_missiles =
        std::min(payload - tracks, whole.bytes * 2 + kMaxFillBytesPerSecond / snapshot_rate);
    const double intervals_per_choice = std::ceil(snapshot_rate / kChoicesPerSecond);
    return {.capacity = {.ships = ships,
                         .missiles = kUnlimitedMissiles,
                         .newcomers =
                             how_many(for_missiles * intervals_per_choice, kFullStateBytes, 2)},
            .allowance = {for_missiles - backlog / 2, kLaunchBytes, kFullStateBytes},
            .whole_room_share = whole_share};
  }

  [[nodiscard]] bool is_incremental() const override { return true; }

  const PlainSnapshot* post_whole(Broadcast& broadcast, Outbox& outbox) override {
    outbox.post(broadcast.whole_block(layout_).parcels);
    return nullptr;
  }

  const PlainSnapshot* post_view(Broadcast& broadcast, const View& view, ViewNews& news,
                                 Outbox& outbox) override {
    BlockShape shape = broadcast.log().shape();
    shape.layout = layout_;
    news.block.checksum = checksum_of(view, broadcast);
    write_block(news.block, shape, news.bytes);
    outbox.post(packer_.pack_block(shape.last_tick, news.bytes));
    return nullptr;
  }

 private:
  std::uint32_t layout_;
  ParcelPacker& packer_;
};

}  // namespace

std::unique_ptr<Encoder> make_compact_encoder(std::uint32_t layout, ParcelPacker& packer) {
  return std::make_unique<CompactEncoder>(layout, packer);
}

}  // namespace homing
