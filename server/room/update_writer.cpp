#include "room/update_writer.hpp"

#include <algorithm>
#include <cassert>
#include <limits>

#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "world/weapon_fields.hpp"

namespace homing {
namespace {

// With these a cockpit always fits in an Update. Settings allow no more weapons.
constexpr std::size_t kMostMagazines = 64;
constexpr std::size_t kMostWarnings = 8;

/// What pointing to a cockpit adds to an Update, with padding.
constexpr std::size_t kCockpitFieldBytes = 16;

// Whole words, as a message is, since readers align one by its end.
constexpr std::size_t kPaddedBytes = kMaxPacketBytes / 8 * 8;
constexpr std::size_t kMostPadding = 96;

template <typename Narrow>
Narrow saturated(std::int64_t ticks) {
  return static_cast<Narrow>(std::min<std::int64_t>(ticks, std::numeric_limits<Narrow>::max()));
}

flatbuffers::Offset<flatbuffers::Vector<const fb::Lock*>> write_locks(
    flatbuffers::FlatBufferBuilder& builder, std::span<const HeldLock> locks, std::size_t most,
    ShipId HeldLock::* named) {
  std::array<fb::Lock, kMaxLocks> written;
  const std::size_t size = std::min(locks.size(), most);
  for (std::size_t i = 0; i < size; ++i) {
    written[i] = {static_cast<std::uint32_t>(locks[i].*named),
                  saturated<std::uint16_t>(locks[i].ticks), locks[i].weapon};
  }
  return size == 0 ? 0 : builder.CreateVectorOfStructs(written.data(), size);
}

}  // namespace

void UpdateWriter::begin(bool with_status) {
  builder_.Clear();
  builder_.Pad(kMostPadding);  // A builder writes backward, so this lies behind the message.
  spare_bytes_ = kMaxPacketBytes - kUpdateOverheadBytes;
  has_status_ = with_status;
  parcels_ = {};
  snapshot_ = {};
  cockpit_ = {};
}

void UpdateWriter::add_cockpit(const Match& match, ShipId id, ShotId judged) {
  const Arena& arena = match.arena();
  const RoomSpec& room = arena.room();
  const FireControl& fire_control = match.fire_control();
  const Ship* ship = arena.find(id);
  if (ship == nullptr) {
    return;
  }
  const std::span<const HeldLock> locks = fire_control.locks_of(id);
  const std::span<const HeldLock> warnings = fire_control.locks_on(id);
  const bool counts_shots = std::ranges::any_of(room.weapons, &WeaponSpec::magazine);
  const bool is_plain_ship = is_basic(ship->spec);
  if (is_plain_ship && !counts_shots && locks.empty() && warnings.empty()) {
    return;
  }

  magazines_.clear();
  const std::span<const Magazine> magazines = fire_control.magazines(id);
  for (std::size_t weapon = 0; weapon < magazines.size() && magazines_.size() < kMostMagazines;
       ++weapon) {
    const WeaponSpec& spec = room.weapons[weapon];
    if (const Magazine& magazine = magazines[weapon];
        magazine.shots_left(spec, room.tick_rate, arena.tick()) < spec.magazine) {
      magazines_.emplace_back(saturated<std::uint32_t>(arena.tick() - magazine.last_shot),
                              magazine.spent, weapon);
    }
  }

  const auto written_magazines =
      magazines_.empty() ? 0 : builder_.CreateVectorOfStructs(magazines_);
  const auto written_locks = write_locks(builder_, locks, kMaxLocks, &HeldLock::target);
  const auto written_warnings = write_locks(builder_, warnings, kMostWarnings, &HeldLock::shooter);
  const auto fields = is_plain_ship ? 0 : write_ship_fields(builder_, ship->spec);
  const fb::Vec3 velocity = to_wire(ship->momentum.velocity);
  cockpit_ = fb::CreateCockpit(builder_, static_cast<std::uint64_t>(judged), written_magazines,
                               written_locks, written_warnings, fields,
                               is_plain_ship ? nullptr : &velocity, ship->momentum.boost);
  spare_bytes_ -= builder_.GetSize() - kMostPadding + kCockpitFieldBytes;
}

std::size_t UpdateWriter::add_parcels(Outbox& outbox, Lane lane, Time now) {
  std::array<flatbuffers::Offset<fb::Parcel>, kMaxPacketBytes / kParcelOverheadBytes> parcels;
  std::size_t written = 0;
  std::size_t resends = 0;
  // A long fragment fits only alone, where there is no status.
  const auto fits = [&](const Outbox::Item& item) {
    return item.wire_bytes() <= spare_bytes_ || (written == 0 && !has_status_);
  };
  for (auto item = outbox.peek(); item && fits(*item); item = outbox.peek()) {
    spare_bytes_ -= std::min(item->wire_bytes(), spare_bytes_);
    resends += item->sends > 0 ? 1 : 0;
    parcels[written++] = write_parcel(builder_, item->number, item->parcel);
    outbox.pop(now, lane);
  }
  if (written > 0) {
    parcels_ = builder_.CreateVector(parcels.data(), written);
  }
  return resends;
}

void UpdateWriter::add_snapshot_part(UnsentParts& parts) {
  if (!parts.empty() && parts.next_bytes() <= spare_bytes_) {
    spare_bytes_ -= parts.next_bytes();
    snapshot_ = parts.write_next(builder_);
  }
}

Bytes UpdateWriter::finish(Tick tick, const std::optional<Status>& status) {
  fb::UpdateBuilder update(builder_);
  update.add_tick(count(tick));
  if (status) {
    update.add_input_received(count(status->input_received));
    update.add_shot_received(static_cast<std::uint64_t>(status->shot_received));
    update.add_piece_received(status->piece_received);
    update.add_stamp(status->stamp ? &*status->stamp : nullptr);
    update.add_own(status->own ? &*status->own : nullptr);
  }
  update.add_parcels(parcels_);
  update.add_snapshot(snapshot_);
  update.add_cockpit(cockpit_);
  const Bytes padded = finish_server_message(builder_, update.Finish());
  const Bytes message = padded.first(padded.size() - kMostPadding);
  assert(message.size() <= kMaxPacketBytes);
  return message;
}

Bytes UpdateWriter::pad(Bytes message) const {
  return message.size() + kMostPadding >= kPaddedBytes
             ? Bytes(builder_.GetBufferPointer(), kPaddedBytes)
             : message;
}

fb::OwnShip to_own_ship(const Ship* ship) {
  if (ship == nullptr) {
    return {};
  }
  return {ship->slot != Slot::none ? ship->life : 0,
          to_wire(ship->pose.position),
          to_wire(ship->pose.rotation),
          ship->spec.radius,
          ship->spec.speed,
          ship->spec.turn_rate};
}

}  // namespace homing
