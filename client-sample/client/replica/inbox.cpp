#include "client/replica/inbox.hpp"

#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "world/message_limits.hpp"
#include "world/planted_fault.hpp"

namespace homing {
namespace {

bool open_events(const fb::Parcel& parcel, ReceivedWorld& world) {
  bool all_sound = true;
  for_each_struct(parcel.events(), [&](const fb::Event& wire) {
    const Event event = from_wire(wire);
    const bool is_sound = wire.type() <= fb::EventType::MAX && is_plausible(event.tick) &&
                          is_plausible(event.position) && is_plausible(event.offset) &&
                          event.weapon < world.room().weapons.size();
    if (is_sound) {
      world.add(event, parcel.number());
    }
    all_sound = all_sound && is_sound;
  });
  return all_sound;
}

}  // namespace

bool Inbox::receive(const fb::Update& update, ReceivedWorld& world) {
  const Tick tick{update.tick()};
  bool is_sound =
      update.snapshot() == nullptr || !world.includes(tick) || world.add(*update.snapshot());
  if (update.parcels() != nullptr) {
    for (const fb::Parcel* parcel : *update.parcels()) {
      is_sound = open(*parcel, tick, world) && is_sound;
    }
  }
  world.finish_update(tick, receipts_.newest() > receipts_.contiguous());
  return is_sound;
}

bool Inbox::open(const fb::Parcel& parcel, Tick tick, ReceivedWorld& world) {
  if (!receipts_.accept(parcel.number()) && kPlantedFault != Fault::parcels_opened_twice) {
    return true;
  }

  open_answers(parcel, tick, world);
  hold(parcel);
  bool is_sound = true;
  for (; !held_.empty() && held_.begin()->first <= receipts_.contiguous();
       held_.erase(held_.begin())) {
    is_sound = release(held_.begin()->second, tick, world) && is_sound;
  }
  if (parcel.notice() != nullptr) {
    notice_ = text_of(parcel.notice());
  }
  if (!world.includes(tick)) {
    return is_sound;
  }
  is_sound = open_events(parcel, world) && is_sound;
  return (parcel.fragment() == nullptr || world.source().add(*parcel.fragment())) && is_sound;
}

void Inbox::open_answers(const fb::Parcel& parcel, Tick tick, ReceivedWorld& world) {
  for_each_struct(parcel.answers(), [&](const fb::ShotAnswer& answer) {
    const auto refusal = static_cast<Refusal>(answer.refusal());
    const bool accepted = refusal == Refusal::none;
    tell({.shot = ShotId{answer.shot()},
          .kind = accepted ? ShotNews::Kind::accepted : ShotNews::Kind::refused,
          .refusal = refusal,
          .first_missile = MissileId{answer.first_missile()},
          .missiles = accepted ? answer.missiles() : 0,
          .reason = to_reason(text_of(parcel.reason()))},
         tick, world);
  });
}

void Inbox::hold(const fb::Parcel& parcel) {
  if (parcel.roster() != nullptr) {
    held_[parcel.number()].roster = read_roster(*parcel.roster());
  }
  if (parcel.properties() != nullptr) {
    held_[parcel.number()].properties = read_properties(*parcel.properties());
  }
  if (parcel.pieces() != nullptr) {
    for (const fb::MessagePiece* piece : *parcel.pieces()) {
      held_[parcel.number()].pieces.push_back(read_piece(*piece));
    }
  }
  for_each_struct(parcel.shot_ends(), [&](const fb::ShotEnd& end) {
    held_[parcel.number()].ends.push_back(
        {.shot = ShotId{end.shot()}, .kind = ShotNews::Kind::ended, .hits = end.hits()});
  });
}

bool Inbox::release(Held& held, Tick tick, ReceivedWorld& world) {
  if (held.roster && world.includes(held.roster->tick)) {
    world.roster().add(std::move(*held.roster));
  }
  if (held.properties && world.includes(held.properties->tick)) {
    world.properties().add(std::move(*held.properties));
  }
  for (const ShotNews& end : held.ends) {
    tell(end, tick, world);
  }
  bool is_sound = true;
  for (MessagePiece& piece : held.pieces) {
    is_sound = messages_.add(std::move(piece)) && is_sound;
  }
  return is_sound;
}

void Inbox::tell(const ShotNews& news, Tick tick, ReceivedWorld& world) {
  shots_.add_news(news);
  world.add(news, tick);
}

}  // namespace homing
