#include "room/shot_ledger.hpp"

#include <algorithm>

#include "room/input_queue.hpp"
#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "world/message_limits.hpp"
#include "world/planted_fault.hpp"

namespace homing {
namespace {

/// The nearest that protocol 1 has.
Refusal as_released(Refusal refusal) {
  switch (refusal) {
    case Refusal::no_lock:
    case Refusal::empty:
      return Refusal::cooldown;
    case Refusal::not_carried:
      return Refusal::forbidden;
    default:
      return refusal;
  }
}

/// A client that cannot say whom it is locking locks whom it last fired at.
void lock_by_firing(Match& match, const FireRequest& shot) {
  const std::vector<WeaponSpec>& weapons = match.arena().room().weapons;
  if (shot.weapon < weapons.size() && weapons[shot.weapon].lock_seconds > 0) {
    match.lock(shot.ship, {shot.weapon, {shot.target}, match.arena().tick() - shot.seen});
  }
}

}  // namespace

ShotLedger::ShotLedger(ShipId ship, ParcelPacker& packer, RoomCounters& counters)
    : ship_(ship),
      packer_(packer),
      counters_(counters),
      waiting_(&packer.memory()),
      open_(&packer.memory()) {}

bool ShotLedger::receive(const fb::Commands& commands) {
  const ShotId before = received_;
  for_each_struct(commands.shots(), [&](const fb::Shot& shot) {
    const bool is_next = shot.id() == static_cast<std::uint64_t>(received_) + 1;
    if ((is_next || kPlantedFault == Fault::shots_fired_twice) && waiting_.size() < kMaxWaiting) {
      received_ = ShotId{shot.id()};
      waiting_.push_back({shot});
    }
  });
  for_each_struct(commands.shot_locks(), [&](const fb::ShotLock& lock) {
    const std::uint64_t from_back = static_cast<std::uint64_t>(received_) - lock.shot();
    if (ShotId{lock.shot()} > before && from_back < waiting_.size()) {
      waiting_[waiting_.size() - 1 - from_back].target_missile = MissileId{lock.missile()};
    }
  });
  return received_ != before;
}

void ShotLedger::fire_due(Match& match) {
  const Tick next = match.arena().tick() + 1;
  const auto or_next = [&](Tick tick) {
    return tick != Tick{} && is_plausible(tick) ? tick : next;
  };

  for (; !waiting_.empty(); waiting_.pop_front()) {
    const auto& [shot, target_missile] = waiting_.front();
    const std::int64_t early = or_next(Tick{shot.tick()}) - next;
    if (early > 0 && early <= InputQueue::kLongestLead) {
      return;
    }

    const ShotId id = judged_ = ShotId{shot.id()};
    if (ship_ == ShipId::none) {
      on_result({.shot = id, .refusal = Refusal::not_alive});
    } else if (-early > match.arena().room().tick_rate) {
      on_result({.shot = id, .refusal = Refusal::stale});
    } else {
      const FireRequest request{ship_,
                                id,
                                shot.weapon(),
                                from_wire(shot.aim()),
                                ShipId{shot.target()},
                                or_next(Tick{shot.seen_tick()}),
                                target_missile};
      match.fire(request);
      if (!knows_locks_) {
        lock_by_firing(match, request);
      }
    }
  }
}

void ShotLedger::on_result(const ShotResult& result) {
  counters_.shots[static_cast<std::size_t>(result.refusal)]++;
  if (!result.reason.empty()) {
    reasons_.push_back({answers_.size(), to_reason(result.reason)});
  }
  answers_.emplace_back(
      static_cast<std::uint64_t>(result.shot), static_cast<std::uint64_t>(result.first_missile),
      static_cast<std::uint16_t>(result.missiles),
      static_cast<fb::Refusal>(knows_locks_ ? result.refusal : as_released(result.refusal)));
  if (result.refusal == Refusal::none) {
    open_.push_back({.first_missile = result.first_missile,
                     .missiles = result.missiles,
                     .flying = result.missiles,
                     .shot = result.shot});
  }
}

ShotLedger::Brood* ShotLedger::brood_of(MissileId missile) {
  // Missiles expire in order, so the oldest shot usually spares a search.
  const bool is_oldest = !open_.empty() && open_.front().first_missile == missile;
  const auto after = is_oldest
                         ? std::next(open_.begin())
                         : std::ranges::upper_bound(open_, missile, {}, &Brood::first_missile);
  Brood* brood = after != open_.begin() ? &*std::prev(after) : nullptr;
  return brood != nullptr && missile < brood->first_missile + brood->missiles ? brood : nullptr;
}

ShotLedger::Brood& ShotLedger::salvo_of(Brood& brood) {
  return brood.salvo == MissileId::none ? brood : *brood_of(brood.salvo);
}

void ShotLedger::on_split(const ReportedSplit& split) {
  if (Brood* brood = brood_of(split.event.missile)) {
    Brood& salvo = salvo_of(*brood);
    salvo.flying += split.children;
    open_.push_back({split.first_child, split.children, split.children, salvo.first_missile});
  }
}

void ShotLedger::on_missile_end(const Event& end) {
  Brood* brood = brood_of(end.missile);
  if (brood == nullptr) {
    return;
  }
  Brood& salvo = salvo_of(*brood);
  brood->flying -= brood != &salvo ? 1 : 0;
  salvo.hits += end.type == EventType::hit ? 1 : 0;
  if (--salvo.flying == 0) {
    ends_.emplace_back(static_cast<std::uint64_t>(salvo.shot),
                       static_cast<std::uint16_t>(salvo.hits));
  }
  while (!open_.empty() && open_.front().flying == 0) {
    open_.pop_front();
  }
}

void ShotLedger::end_all() {
  for (const Brood& open : open_) {
    if (open.flying > 0 && open.salvo == MissileId::none) {
      ends_.emplace_back(static_cast<std::uint64_t>(open.shot),
                         static_cast<std::uint16_t>(open.hits));
    }
  }
  open_.clear();
}

// A reason holds for its whole parcel, so an answer that has one goes alone.
void ShotLedger::post_answers(Outbox& outbox) {
  if (answers_.empty()) {
    return;
  }
  const std::span<const fb::ShotAnswer> answers(answers_);
  std::size_t posted = 0;
  for (const Reason& reason : reasons_) {
    outbox.post(packer_.pack(answers.subspan(posted, reason.answer - posted)));
    outbox.post(packer_.pack(answers.subspan(reason.answer, 1), reason.text));
    posted = reason.answer + 1;
  }
  outbox.post(packer_.pack(answers.subspan(posted)));
  answers_.clear();
  reasons_.clear();
}

void ShotLedger::post_ends(Outbox& outbox) {
  if (!ends_.empty()) {
    outbox.post(packer_.pack(ends_));
    ends_.clear();
  }
}

}  // namespace homing
