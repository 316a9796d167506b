#include "client/scene/instruments.hpp"

#include <algorithm>

#include "client/replica/shot_book.hpp"
#include "wire/message.hpp"
#include "world/weapon_fields.hpp"

namespace homing {

void Instruments::receive(Tick tick, const fb::Cockpit* cockpit) {
  heard_ = tick;
  std::ranges::fill(magazines_, Magazine{});
  locks_.clear();
  warnings_.clear();
  if (cockpit == nullptr) {
    return;
  }

  while (!unjudged_.empty() && unjudged_.front().shot <= ShotId{cockpit->shot_judged()}) {
    unjudged_.pop_front();
  }
  for_each_struct(cockpit->magazines(), [&](const fb::Magazine& magazine) {
    if (magazine.weapon() < magazines_.size()) {
      magazines_[magazine.weapon()] = {magazine.spent(), tick - std::int64_t{magazine.ticks_ago()}};
    }
  });
  const auto read_locks = [this](const auto* written, std::vector<fb::Lock>& locks) {
    for_each_struct(written, [&](const fb::Lock& lock) {
      if (lock.weapon() < room_.weapons.size() && locks.size() < kMaxLocks) {
        locks.push_back(lock);
      }
    });
  };
  read_locks(cockpit->locks(), locks_);
  read_locks(cockpit->warnings(), warnings_);
}

void Instruments::lock(WeaponIndex weapon, std::span<const ShipId> targets) {
  const auto locks =
      static_cast<std::size_t>(weapon < room_.weapons.size() ? room_.weapons[weapon].locks : 0);
  locking_weapon_ = weapon;
  locking_.clear();
  for (const ShipId target : targets) {
    if (locking_.size() < std::min(locks, kMaxLocks) && target != ShipId::none &&
        std::ranges::count(locking_, target) == 0) {
      locking_.push_back(target);
    }
  }
}

std::vector<ShipId> Instruments::fire(ShotId shot, WeaponIndex weapon, ShipId target, Tick tick) {
  if (weapon >= room_.weapons.size()) {
    return {};
  }
  const WeaponSpec& spec = room_.weapons[weapon];
  const bool needs_lock = target != ShipId::none && spec.lock_seconds > 0;
  if (magazine_of(weapon).is_empty(spec, room_.tick_rate, tick) ||
      (needs_lock && progress_on(target, weapon, tick) < 1)) {
    return {};
  }
  if (spec.magazine > 0 && unjudged_.size() < 2 * ShotBook::kMaxUnanswered) {
    unjudged_.push_back({shot, weapon, tick});
  }

  std::vector targets{target};
  for (const ShipId other : locking_) {
    if (target != ShipId::none && other != target && std::ssize(targets) < spec.locks &&
        progress_on(other, weapon, tick) == 1) {
      targets.push_back(other);
    }
  }
  return targets;
}

void Instruments::show(Tick tick, Cockpit& cockpit) const {
  cockpit.ammunition.assign(room_.weapons.size(), {});
  for (std::size_t weapon = 0; weapon < room_.weapons.size(); ++weapon) {
    const WeaponSpec& spec = room_.weapons[weapon];
    if (spec.magazine == 0) {
      continue;
    }
    const Magazine magazine = magazine_of(static_cast<WeaponIndex>(weapon));
    Ammunition& shown = cockpit.ammunition[weapon];
    shown.shots = magazine.shots_left(spec, room_.tick_rate, tick);
    if (shown.shots == 0 && spec.reload_seconds > 0) {
      shown.reload_seconds = static_cast<float>(magazine.reloaded(spec, room_.tick_rate) - tick) /
                             static_cast<float>(room_.tick_rate);
    }
  }

  cockpit.locks.clear();
  for (const ShipId target : locking_) {
    cockpit.locks.push_back({target, locking_weapon_, progress_on(target, locking_weapon_, tick)});
  }
  cockpit.warnings.clear();
  for (const fb::Lock& lock : warnings_) {
    cockpit.warnings.push_back({ShipId{lock.ship()}, lock.weapon(), progress_of(lock, tick)});
  }
}

/// A shot within the cooldown of the one before it will be refused, and so costs nothing.
Magazine Instruments::magazine_of(WeaponIndex weapon) const {
  const WeaponSpec& spec = room_.weapons[weapon];
  const std::int64_t cooldown = ticks_covering(spec.cooldown, room_.tick_rate);
  Magazine magazine = magazines_[weapon];
  for (const Unjudged& shot : unjudged_) {
    if (shot.weapon == weapon &&
        (magazine.spent == 0 || shot.tick - magazine.last_shot >= cooldown)) {
      magazine.spend(spec, room_.tick_rate, shot.tick);
    }
  }
  return magazine;
}

float Instruments::progress_of(const fb::Lock& lock, Tick tick) const {
  const std::int64_t held = lock.ticks() + std::max<std::int64_t>(tick - 1 - heard_, 0);
  const std::int64_t needed =
      ticks_covering(room_.weapons[lock.weapon()].lock_seconds, room_.tick_rate);
  return held >= needed ? 1 : static_cast<float>(held) / static_cast<float>(needed);
}

float Instruments::progress_on(ShipId target, WeaponIndex weapon, Tick tick) const {
  const auto lock = std::ranges::find_if(locks_, [&](const fb::Lock& held) {
    return ShipId{held.ship()} == target && held.weapon() == weapon;
  });
  return lock != locks_.end() ? progress_of(*lock, tick) : 0;
}

}  // namespace homing
