#include "client/replica/inbox.hpp"

#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "world/planted_fault.hpp"

namespace homing {

bool Inbox::receive(const fb::Update& update) {
  const Tick tick{update.tick()};
  bool is_sound = update.snapshot() == nullptr || world_.add(*update.snapshot());
  if (update.parcels() != nullptr) {
    for (const fb::Parcel* parcel : *update.parcels()) {
      is_sound = open(*parcel, tick) && is_sound;
    }
  }
  world_.finish_update(tick, receipts_.newest() > receipts_.contiguous());
  return is_sound;
}

bool Inbox::open(const fb::Parcel& parcel, Tick tick) {
  if (!receipts_.accept(parcel.number()) && kPlantedFault != Fault::parcels_opened_twice) {
    return true;
  }

  open_answers(parcel, tick);
  hold(parcel);
  release_held(tick);
  if (parcel.notice() != nullptr) {
    notice_ = text_of(parcel.notice());
  }
  const bool events_are_sound = open_events(parcel);
  return (parcel.fragment() == nullptr || world_.source().add(*parcel.fragment())) &&
         events_are_sound;
}

void Inbox::open_answers(const fb::Parcel& parcel, Tick tick) {
  for_each_struct(parcel.answers(), [&](const fb::ShotAnswer& answer) {
    const auto refusal = static_cast<Refusal>(answer.refusal());
    const bool accepted = refusal == Refusal::none;
    tell({.shot = ShotId{answer.shot()},
          .kind = accepted ? ShotNews::Kind::accepted : ShotNews::Kind::refused,
          .refusal = refusal,
          .first_missile = MissileId{answer.first_missile()},
          .missiles = accepted ? answer.missiles() : 0},
         tick);
  });
}

bool Inbox::open_events(const fb::Parcel& parcel) {
  bool all_sound = true;
  for_each_struct(parcel.events(), [&](const fb::Event& wire) {
    const Event event = from_wire(wire);
    const bool is_sound = wire.type() <= fb::EventType::MAX && is_plausible(event.tick) &&
                          is_plausible(event.position) && is_plausible(event.offset) &&
                          event.weapon < world_.room().weapons.size();
    if (is_sound) {
      world_.add(event, parcel.number());
    }
    all_sound = all_sound && is_sound;
  });
  return all_sound;
}

void Inbox::hold(const fb::Parcel& parcel) {
  if (parcel.roster() != nullptr) {
    held_[parcel.number()].roster = read_roster(*parcel.roster());
  }
  for_each_struct(parcel.shot_ends(), [&](const fb::ShotEnd& end) {
    held_[parcel.number()].ends.push_back(
        {.shot = ShotId{end.shot()}, .kind = ShotNews::Kind::ended, .hits = end.hits()});
  });
}

void Inbox::release_held(Tick tick) {
  for (; !held_.empty() && held_.begin()->first <= receipts_.contiguous();
       held_.erase(held_.begin())) {
    Held& held = held_.begin()->second;
    if (held.roster) {
      world_.roster().add(std::move(*held.roster));
    }
    for (const ShotNews& end : held.ends) {
      tell(end, tick);
    }
  }
}

void Inbox::tell(const ShotNews& news, Tick tick) {
  shots_.add_news(news);
  world_.add(news, tick);
}

}  // namespace homing
