// A compact missile costs bytes only when it enters the view and when it ends.

#include <algorithm>
#include <cmath>

#include "replication/encoder.hpp"

namespace homing {
namespace {

// Estimates, each with a part of the missile's end. The pacer holds the real limit.
constexpr double kTrackStartBytes = 28;
constexpr double kLaunchBytes = 10;
constexpr double kLaunchInSalvoBytes = 3;  ///< In layout 2.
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
  return broadcast.index().checksum_of(view.missiles());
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
    const double per_launch = layout_ >= 2 ? kLaunchInSalvoBytes : kLaunchBytes;
    return {.capacity = {.ships = ships,
                         .missiles = kUnlimitedMissiles,
                         .newcomers =
                             how_many(for_missiles * intervals_per_choice, kFullStateBytes, 2)},
            .allowance = {.bytes = for_missiles - backlog / 2,
                          .per_ship = kTrackStartBytes,
                          .per_salvo = kLaunchBytes - per_launch,
                          .per_launch = per_launch,
                          .per_full_state = kFullStateBytes},
            .whole_room_share = whole_share};
  }

  [[nodiscard]] bool is_incremental() const override { return true; }

  const PlainSnapshot* post_whole(Broadcast& broadcast, Outbox& outbox) override {
    outbox.post(broadcast.whole_block(layout_).parcels);
    return nullptr;
  }

  const PlainSnapshot* post_view(Broadcast& broadcast, const View& view, ViewScratch& scratch,
                                 Outbox& outbox) override {
    ViewNews& news = scratch.news;
    news.block.checksum = checksum_of(view, broadcast);
    broadcast.cutter(layout_).write_block(news.picks, news.block, scratch.bytes);
    outbox.post(packer_.pack_block(broadcast.arena().tick(), scratch.bytes, layout_));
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
