// A plain missile costs its pose in every snapshot, and an event to enter the view and to leave it.

#include "replication/encoder.hpp"
#include "wire/convert.hpp"

namespace homing {
namespace {

/// Missiles leave this much of their part of the payload to events.
constexpr double kEventsShare = 0.2;

class PlainEncoder final : public Encoder {
 public:
  explicit PlainEncoder(ParcelPacker& packer) : packer_(packer) {}

  Plan plan(Broadcast& broadcast, const View& view, double payload, double backlog) override {
    constexpr double kPerShip = sizeof(fb::ShipState);
    constexpr double kPerMissile = sizeof(fb::MissileState);
    constexpr double kPerEvent = sizeof(fb::Event);

    const auto all_ships = static_cast<double>(broadcast.log().block().runs.size());
    const auto all_missiles = static_cast<double>(broadcast.arena().missiles().size());
    const double whole_share = (all_ships * kPerShip + all_missiles * kPerMissile +
                                broadcast.missile_events_per_interval() * kPerEvent) /
                               payload;
    const std::size_t ships =
        whole_share <= 1 ? kMaxSlots : how_many(payload * kShipsShare, kPerShip, 2);

    const double for_missiles = payload - static_cast<double>(view.ships().size()) * kPerShip;
    const std::size_t missiles = how_many(for_missiles * (1 - kEventsShare), kPerMissile, 2);
    const double unspent = for_missiles - static_cast<double>(view.missiles().size()) * kPerMissile;
    return {.capacity = {.ships = ships, .missiles = missiles, .newcomers = missiles},
            .allowance = {unspent - backlog / 2, 2 * kPerEvent, kPerEvent},
            .whole_room_share = whole_share};
  }

  [[nodiscard]] bool is_incremental() const override { return false; }

  const PlainSnapshot* post_whole(Broadcast& broadcast, Outbox& outbox) override {
    outbox.post(broadcast.whole_missile_events());
    return &broadcast.whole_snapshot();
  }

  const PlainSnapshot* post_view(Broadcast& broadcast, const View& view, ViewNews& news,
                                 Outbox& outbox) override {
    list_events(broadcast.log(), news);
    outbox.post(packer_.pack(events_));
    fill_snapshot(broadcast.arena(), view);
    return &snapshot_;
  }

 private:
  void list_events(const IntervalLog& log, const ViewNews& news) {
    const Tick first_tick = log.shape().last_tick - (log.shape().steps - 1);

    events_.clear();
    for (const MissileId id : news.block.evictions) {
      events_.push_back(
          to_wire(Event{.type = EventType::left_view, .tick = first_tick, .missile = id}));
    }
    for (const BlockLaunch& launch : news.block.launches) {
      events_.push_back(to_wire(log.event_of(launch)));
    }
    for (const Event& end : news.missile_ends) {
      events_.push_back(to_wire(end));
    }
  }

  void fill_snapshot(const Arena& arena, const View& view) {
    snapshot_.begin(arena.tick());
    for (const Ship& ship : arena.ships()) {
      if (view.ships().contains(ship.slot)) {
        snapshot_.add(view_of(ship, arena.room().tick_rate));
      }
    }
    for (const MissileId id : view.missiles()) {
      snapshot_.add(arena.view_of(*arena.missiles().find(id)));
    }
  }

  ParcelPacker& packer_;
  std::vector<fb::Event> events_;
  PlainSnapshot snapshot_;
};

}  // namespace

std::unique_ptr<Encoder> make_plain_encoder(ParcelPacker& packer) {
  return std::make_unique<PlainEncoder>(packer);
}

}  // namespace homing
