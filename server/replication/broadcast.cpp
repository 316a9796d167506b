#include "replication/broadcast.hpp"

#include "wire/convert.hpp"

namespace homing {
namespace {

void smooth(double& average, double sample) {
  constexpr double kGain = 1.0 / 8;
  average += average == 0 ? sample : (sample - average) * kGain;
}

}  // namespace

Broadcast::Broadcast(const RoomSpec& room, const Arena& arena, ParcelPacker& packer,
                     std::uint64_t room_number)
    : room_(room),
      arena_(arena),
      packer_(packer),
      log_(room),
      turn_offset_(static_cast<int>(room_number % room.snapshot_rate) *
                   (room.tick_rate / room.snapshot_rate)) {}

bool Broadcast::record(const TickReport& report) {
  if (!log_.record(arena_, report)) {
    return false;
  }
  smooth(missile_events_,
         static_cast<double>(log_.block().launches.size() + log_.missile_ends().size()));
  return true;
}

bool Broadcast::is_turn(int per_second) const {
  const auto period = [&](Tick tick) {
    return (count(tick) + turn_offset_) * per_second / room_.tick_rate;
  };
  return period(arena_.tick()) != period(arena_.tick() - log_.shape().steps);
}

bool Broadcast::is_stale(Made& made) const {
  if (std::exchange(made.tick, arena_.tick()) == arena_.tick()) {
    return false;
  }
  made.parcels.clear();
  return true;
}

Broadcast::Parcels Broadcast::common_news() {
  if (is_stale(common_news_)) {
    changed_.clear();
    removed_.clear();
    for (const ShipId id : log_.roster_changes()) {
      if (const Ship* ship = arena_.find(id)) {
        changed_.push_back(&ship->entry);
      } else {
        removed_.push_back(id);
      }
    }
    packer_.pack_roster(arena_.tick(), false, changed_, removed_, common_news_.parcels);

    events_.clear();
    for (const Event& event : log_.ship_events()) {
      events_.push_back(to_wire(event));
    }
    packer_.pack(events_, common_news_.parcels);
  }
  return common_news_.parcels;
}

Broadcast::Parcels Broadcast::whole_roster() {
  if (is_stale(whole_roster_)) {
    changed_.clear();
    for (const Ship& ship : arena_.ships()) {
      changed_.push_back(&ship.entry);
    }
    packer_.pack_roster(arena_.tick(), true, changed_, {}, whole_roster_.parcels);
  }
  return whole_roster_.parcels;
}

Broadcast::Parcels Broadcast::whole_block() {
  if (is_stale(whole_block_)) {
    Block& block = log_.block();
    if (is_turn(1)) {
      block.checksum = arena_.missiles().checksum();
    }
    const std::size_t track_bytes = write_block(block, log_.shape(), block_);
    packer_.pack_block(arena_.tick(), block_, whole_block_.parcels);

    smooth(block_bytes_, static_cast<double>(block_.size()));
    smooth(track_bytes_,
           static_cast<double>(track_bytes + 1) / static_cast<double>(block.runs.size() + 1));
  }
  return whole_block_.parcels;
}

Broadcast::Parcels Broadcast::whole_missile_events() {
  if (is_stale(whole_missile_events_)) {
    events_.clear();
    for (const BlockLaunch& launch : log_.block().launches) {
      events_.push_back(to_wire(log_.event_of(launch)));
    }
    for (const Event& end : log_.missile_ends()) {
      events_.push_back(to_wire(end));
    }
    packer_.pack(events_, whole_missile_events_.parcels);
  }
  return whole_missile_events_.parcels;
}

const PlainSnapshot& Broadcast::whole_snapshot() {
  if (is_stale(snapshot_made_)) {
    snapshot_.begin(arena_.tick());
    for (const Ship& ship : arena_.ships()) {
      if (ship.slot != Slot::none) {
        snapshot_.add(view_of(ship, room_.tick_rate));
      }
    }
    arena_.missiles().list(missiles_);
    for (const Missile& missile : missiles_) {
      snapshot_.add(arena_.view_of(missile));
    }
  }
  return snapshot_;
}

const MissileIndex& Broadcast::index() {
  if (index_.tick() != arena_.tick()) {
    index_.build(arena_, room_.level.size);
  }
  return index_;
}

double Broadcast::whole_block_bytes() {
  whole_block();
  return block_bytes_;
}

double Broadcast::bytes_per_track() {
  whole_block();
  return track_bytes_;
}

}  // namespace homing
