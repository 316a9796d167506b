#include "room/update_writer.hpp"

#include <cassert>

#include "wire/convert.hpp"
#include "wire/message.hpp"

namespace homing {

void UpdateWriter::begin() {
  builder_.Clear();
  spare_bytes_ = kMaxPacketBytes - kUpdateOverheadBytes;
  parcels_ = {};
  snapshot_ = {};
}

std::size_t UpdateWriter::add_parcels(Outbox& outbox, Lane lane, Time now) {
  std::array<flatbuffers::Offset<fb::Parcel>, kMaxPacketBytes / kParcelOverheadBytes> parcels;
  std::size_t written = 0;
  std::size_t resends = 0;
  for (auto item = outbox.peek(); item && item->wire_bytes() <= spare_bytes_;
       item = outbox.peek()) {
    spare_bytes_ -= item->wire_bytes();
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
  const Bytes message = finish_server_message(builder_, update.Finish());
  assert(message.size() <= kMaxPacketBytes);
  return message;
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
