#include "replication/broadcast.hpp"

#include <cassert>

#include "wire/convert.hpp"

namespace homing {
namespace {

void smooth(double& average, double sample) {
  constexpr double kGain = 1.0 / 8;
  average += average == 0 ? sample : (sample - average) * kGain;
}

void append(Broadcast::Made& made, Parcels parcels) {
  made.parcels.insert(made.parcels.end(), parcels.begin(), parcels.end());
}

}  // namespace

Broadcast::Broadcast(const Arena& arena, ParcelPacker& packer, std::uint64_t room_number)
    : arena_(arena),
      packer_(packer),
      log_(arena.room()),
      turn_offset_(static_cast<int>(room_number % room().snapshot_rate) *
                   (room().tick_rate / room().snapshot_rate)),
      choice_queue_(room().tick_rate, log_.shape().steps) {}

bool Broadcast::record(const TickReport& report) {
  if (!log_.record(arena_, report)) {
    return false;
  }
  roster_news_.record(arena_, log_);
  smooth(missile_events_,
         static_cast<double>(log_.block().launches.size() + log_.missile_ends().size() +
                             log_.derived_events().size()));
  return true;
}

bool Broadcast::is_turn(int per_second) const {
  const auto period = [&](Tick tick) {
    return (count(tick) + turn_offset_) * per_second / room().tick_rate;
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

Parcels Broadcast::common_news(bool with_standings) {
  Made& made = common_news_[with_standings ? 1 : 0];
  if (is_stale(made)) {
    append(made, roster_news_.pack(packer_, arena_.tick(), with_standings));

    events_.clear();
    for (const Event& event : log_.ship_events()) {
      events_.push_back(to_wire(event));
    }
    append(made, packer_.pack(events_));
  }
  return made.parcels;
}

Parcels Broadcast::whole_roster() {
  if (is_stale(whole_roster_)) {
    entries_.clear();
    for (const Ship& ship : arena_.ships()) {
      entries_.push_back(&ship.entry);
    }
    append(whole_roster_, packer_.pack_roster(arena_.tick(), true, entries_, {}));
  }
  return whole_roster_.parcels;
}

std::optional<std::uint32_t> Broadcast::checksum() {
  std::optional<std::uint32_t>& checksum = log_.block().checksum;
  if (!checksum && is_turn(1)) {
    checksum = arena_.missiles().checksum();
  }
  return checksum;
}

BlockShape Broadcast::shape_in(std::uint32_t layout) const {
  BlockShape shape = log_.shape();
  shape.layout = layout;
  return shape;
}

Block& Broadcast::block_in(std::uint32_t layout) {
  if (layout < 2) {
    return log_.block();
  }
  if (is_stale(predicted_made_)) {
    predicted_ = log_.block();
    predict_runs(predicted_);
  }
  return predicted_;
}

const Broadcast::WholeBlock& Broadcast::whole_block(std::uint32_t layout) {
  assert(layout >= 1 && layout <= whole_blocks_.size());
  WholeBlock& whole = whole_blocks_[layout - 1];
  if (is_stale(whole)) {
    Block& block = block_in(layout);
    block.checksum = checksum();
    const std::size_t track_bytes = write_block(block, shape_in(layout), block_);
    append(whole, packer_.pack_block(arena_.tick(), block_, layout));

    smooth(whole.bytes, static_cast<double>(block_.size()));
    smooth(whole.bytes_per_track,
           static_cast<double>(track_bytes + 1) / static_cast<double>(block.runs.size() + 1));
  }
  return whole;
}

BlockCutter& Broadcast::cutter(std::uint32_t layout) {
  assert(layout >= 1 && layout <= cutters_.size());
  BlockCutter& cutter = cutters_[layout - 1];
  if (cutter.shape().last_tick != arena_.tick()) {
    cutter.reset(block_in(layout), shape_in(layout));
  }
  return cutter;
}

Parcels Broadcast::whole_missile_events(std::uint32_t protocol) {
  assert(protocol >= 1 && protocol <= whole_missile_events_.size());
  Made& made = whole_missile_events_[protocol - 1];
  if (is_stale(made)) {
    events_.clear();
    for (const BlockLaunch& launch : log_.block().launches) {
      events_.push_back(to_wire(log_.event_of(launch)));
    }
    for (const std::span<const Event> events : {log_.derived_events(), log_.missile_ends()}) {
      for (const Event& event : events) {
        add_missile_event(event, protocol, events_);
      }
    }
    append(made, packer_.pack(events_));
  }
  return made.parcels;
}

const PlainSnapshot& Broadcast::whole_snapshot() {
  if (is_stale(snapshot_made_)) {
    snapshot_.begin(arena_.tick());
    for (const Ship& ship : arena_.ships()) {
      if (ship.slot != Slot::none) {
        snapshot_.add(view_of(ship, room().tick_rate));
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
    index_.build(arena_, room().level.size);
  }
  return index_;
}

}  // namespace homing
