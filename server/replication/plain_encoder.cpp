// A plain missile costs its pose in every snapshot, and an event to enter the view and to leave it.

#include "replication/encoder.hpp"
#include "wire/convert.hpp"

namespace homing {
namespace {

/// Missiles leave this much of their part of the payload to events.
constexpr double kEventsShare = 0.2;

bool links_missiles(const WeaponSpec& weapon) {
  return weapon.intercepts || weapon.decoy_range > 0 || !weapon.next.weapon.empty();
}

class PlainEncoder final : public Encoder {
 public:
  PlainEncoder(std::uint32_t protocol, ParcelPacker& packer)
      : protocol_(protocol), packer_(packer) {}

  Plan plan(Broadcast& broadcast, const View& view, double payload, double backlog) override {
    constexpr double kPerShip = sizeof(fb::ShipState);
    constexpr double kPerEvent = sizeof(fb::Event);
    const bool has_links = std::ranges::any_of(broadcast.room().weapons, links_missiles);
    const double per_missile =
        sizeof(fb::MissileState) + (has_links ? sizeof(fb::MissileLinks) : 0.0);

    const auto all_ships = static_cast<double>(broadcast.log().block().runs.size());
    const auto all_missiles = static_cast<double>(broadcast.arena().missiles().size());
    const double whole_share = (all_ships * kPerShip + all_missiles * per_missile +
                                broadcast.missile_events_per_interval() * kPerEvent) /
                               payload;
    const std::size_t ships =
        whole_share <= 1 ? kMaxSlots : how_many(payload * kShipsShare, kPerShip, 2);

    const double for_missiles = payload - static_cast<double>(view.ships().size()) * kPerShip;
    const std::size_t missiles = how_many(for_missiles * (1 - kEventsShare), per_missile, 2);
    const double unspent = for_missiles - static_cast<double>(view.missiles().size()) * per_missile;
    return {.capacity = {.ships = ships, .missiles = missiles, .newcomers = missiles},
            .allowance = {.bytes = unspent - backlog / 2,
                          .per_ship = kPerShip,
                          .per_launch = 2 * kPerEvent,
                          .per_full_state = kPerEvent},
            .whole_room_share = whole_share};
  }

  [[nodiscard]] bool is_incremental() const override { return false; }

  const PlainSnapshot* post_whole(Broadcast& broadcast, Outbox& outbox) override {
    outbox.post(broadcast.whole_missile_events(protocol_));
    return &broadcast.whole_snapshot();
  }

  const PlainSnapshot* post_view(Broadcast& broadcast, const View& view, ViewScratch& scratch,
                                 Outbox& outbox) override {
    list_events(broadcast.log(), view, scratch.news);
    outbox.post(packer_.pack(events_));
    fill_snapshot(broadcast.arena(), view);
    return &snapshot_;
  }

 private:
  void list_events(const IntervalLog& log, const View& view, const ViewNews& news) {
    const Tick first_tick = log.shape().last_tick - (log.shape().steps - 1);

    events_.clear();
    for (const MissileId id : news.block.evictions) {
      events_.push_back(
          to_wire(Event{.type = EventType::left_view, .tick = first_tick, .missile = id}));
    }
    for (const LaunchPick pick : news.picks.launches) {
      for (const auto& launch : std::span(log.block().launches).subspan(pick.first, pick.count)) {
        events_.push_back(to_wire(log.event_of(launch)));
      }
    }
    for (const Event& event : log.derived_events()) {
      if (view.missiles().contains(event.missile) || news.ended.contains(event.missile)) {
        add_missile_event(event, protocol_, events_);
      }
    }
    news.ended.for_each([&](MissileId id) {
      add_missile_event(*std::ranges::lower_bound(log.missile_ends(), id, {}, &Event::missile),
                        protocol_, events_);
    });
  }

  void fill_snapshot(const Arena& arena, const View& view) {
    snapshot_.begin(arena.tick());
    for (const Ship& ship : arena.ships()) {
      if (view.ships().contains(ship.slot)) {
        snapshot_.add(view_of(ship, arena.room().tick_rate));
      }
    }
    view.missiles().for_each(
        [&](MissileId id) { snapshot_.add(arena.view_of(*arena.missiles().find(id))); });
  }

  std::uint32_t protocol_;
  ParcelPacker& packer_;
  std::vector<fb::Event> events_;
  PlainSnapshot snapshot_;
};

}  // namespace

std::unique_ptr<Encoder> make_plain_encoder(std::uint32_t protocol, ParcelPacker& packer) {
  return std::make_unique<PlainEncoder>(protocol, packer);
}

}  // namespace homing
