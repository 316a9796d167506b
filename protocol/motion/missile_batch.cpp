#include "motion/missile_batch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "motion/trig.hpp"

namespace homing {
namespace {

constexpr std::int32_t kNoTarget = static_cast<std::int32_t>(Slot::none);

std::int32_t stored_target(Slot slot) {
  return index_of(slot) < kMaxSlots ? static_cast<std::int32_t>(slot) : kNoTarget;
}

/// `tick - launched >= ticks`, without overflow for any two ticks.
bool has_flown(Tick launched, Tick tick, int ticks) {
  return launched <= tick &&
         static_cast<std::uint64_t>(tick) - static_cast<std::uint64_t>(launched) >=
             static_cast<std::uint64_t>(ticks);
}

/// Null for a column that is not kept.
auto* from_row(auto& rare_column, std::size_t row) {
  return rare_column ? rare_column->data() + row : nullptr;
}

}  // namespace

template <typename Visit>
void MissileBatch::for_each_column(Visit visit) {
  const auto each = [&](auto&... columns) { (visit(columns), ...); };
  each(x_, y_, z_, qx_, qy_, qz_, qw_, targets_, launched_low_, launched_, ids_, owners_, teams_);
  const auto each_kept = [&](auto&... columns) { ((columns ? visit(*columns) : void()), ...); };
  each_kept(speeds_, chases_, ancestors_);
}

MissileBatch::MissileBatch(const WeaponSpec& weapon, WeaponIndex index, int tick_rate)
    : guidance_(weapon, tick_rate),
      weapon_(index),
      lifetime_ticks_(lifetime_ticks(weapon, tick_rate)) {
  if (guidance_.stores_speed) {
    speeds_.emplace();
  }
}

void MissileBatch::merge(std::span<const Missile> missiles) {
  const auto added =
      static_cast<std::size_t>(std::ranges::count(missiles, weapon_, &Missile::weapon));
  if (added == 0) {
    return;
  }

  if (is_compacting() && missiles.front().id <= ids_[end_ - 1]) {
    compact(end_);
  }

  // From the back, so that each old row moves once. A launch moves none.
  std::size_t unmoved = end_;
  resize(end_ + added);
  size_ += added;
  std::size_t waiting = added;
  for (auto missile = missiles.rbegin(); waiting > 0; ++missile) {
    if (missile->weapon != weapon_) {
      continue;
    }
    if (unmoved > first_ && ids_[unmoved - 1] >= missile->id) {
      // It goes before any removed row with its id, so that a search finds the living one.
      const auto place = static_cast<std::size_t>(
          std::lower_bound(ids_.data() + first_, ids_.data() + unmoved, missile->id) - ids_.data());
      move_rows(place, unmoved, place + waiting);
      unmoved = place;
    }
    --waiting;
    write(unmoved + waiting, *missile);
  }

  const std::size_t changed = unmoved > first_ ? unmoved - 1 : first_;
  launches_rise_ =
      launches_rise_ && std::is_sorted(launched_.data() + changed, launched_.data() + end_);
}

void MissileBatch::lose_targets(const std::bitset<kMaxSlots>& slots,
                                std::vector<MissileId>& orphans) {
  for (std::size_t row = first_; row < end_; ++row) {
    if (static_cast<std::uint32_t>(targets_[row]) < kMaxSlots && slots[targets_[row]]) {
      targets_[row] = kNoTarget;
      orphans.push_back(ids_[row]);
    }
  }
}

bool MissileBatch::retarget(MissileId id, Slot target, MissileId target_missile) {
  const auto row = row_of(id);
  if (row) {
    set_target(*row, target, target_missile);
  }
  return row.has_value();
}

std::optional<Missile> MissileBatch::remove(MissileId id) {
  const auto row = row_of(id);
  if (!row) {
    return std::nullopt;
  }
  const Missile missile = rows(0, end_).at(*row);
  mark_removed(*row);
  tidy(1);
  return missile;
}

void MissileBatch::expire(Tick tick, std::vector<Missile>& expired) {
  const MissileRows all = rows(0, end_);
  const std::size_t size_before = size_;
  for (std::size_t row = first_; row < end_; ++row) {
    if (all.removed(row)) {
      continue;
    }
    if (has_flown(launched_[row], tick, lifetime_ticks_)) {
      expired.push_back(all.at(row));
      mark_removed(row);
    } else if (launches_rise_) {
      break;
    }
  }
  if (size_ < size_before) {
    tidy(size_before - size_);
  }
}

void MissileBatch::clear() {
  first_ = 0;
  size_ = 0;
  hole_begin_ = 0;
  hole_end_ = 0;
  launches_rise_ = true;
  resize(0);
}

void MissileBatch::sight_missiles(std::span<const MissileBatch> batches, Tick tick,
                                  std::vector<MissileId>& orphans) {
  if (!chases_) {
    return;
  }
  for_each_chaser(targets_.data(), end_, [&](std::size_t row) {
    if (Chase& chase = (*chases_)[row]; find_chased(batches, chase)) {
      chase.seen = batches[chase.weapon].heading_for(chase.row, tick);
    } else {
      targets_[row] = kNoTarget;
      orphans.push_back(ids_[row]);
    }
  });
}

bool MissileBatch::find_chased(std::span<const MissileBatch> batches, Chase& chase) {
  const MissileBatch& last = batches[chase.weapon];
  if (chase.row < last.end_ && last.ids_[chase.row] == chase.missile &&
      last.targets_[chase.row] != kRemovedRow) {
    return true;
  }
  for (std::size_t tried = 0; tried < batches.size(); ++tried) {
    const MissileBatch& batch = batches[(chase.weapon + tried) % batches.size()];
    if (const std::optional<std::size_t> row = batch.row_of(chase.missile)) {
      chase.weapon = batch.weapon_;
      chase.row = static_cast<std::uint32_t>(*row);
      return true;
    }
  }
  return false;
}

/// Its state before `tick`, carried straight through it. So no chaser's flight depends on whether
/// the missile that it chases has flown yet.
Targets::Entry MissileBatch::heading_for(std::size_t row, Tick tick) const {
  const auto age = static_cast<float>(static_cast<std::uint32_t>(tick) - launched_low_[row]);
  float speed = speeds_
                    ? (*speeds_)[row]
                    : std::min(guidance_.speed + guidance_.speed_gain * age, guidance_.top_speed);
  speed = guidance_.hovers && targets_[row] == kNoTarget ? 0 : speed;
  const glm::vec3 velocity = nose_of(glm::quat(qw_[row], qx_[row], qy_[row], qz_[row])) * speed;
  return {{glm::vec3(x_[row], y_[row], z_[row]) + velocity * guidance_.dt}, {velocity}};
}

FlownRows MissileBatch::fly(std::size_t tile, Tick tick, const Targets& targets, TileVectors& from,
                            std::vector<MissileId>& blinded) {
  std::size_t begin = first_aligned() + tile * kTileRows;
  begin += begin >= hole_begin_ ? tiles_in_hole() * kTileRows : 0;
  const float longest_step = fly_tile(
      guidance_, tick, targets,
      {std::min(kTileRows, ids_.size() - begin), &x_[begin], &y_[begin], &z_[begin], &qx_[begin],
       &qy_[begin], &qz_[begin], &qw_[begin], &targets_[begin], &launched_low_[begin], &ids_[begin],
       from_row(speeds_, begin), from_row(chases_, begin)},
      from, blinded);
  return {rows(begin, std::min(begin + kTileRows, end_)), from.x.data(), from.y.data(),
          from.z.data(), longest_step};
}

std::optional<Missile> MissileBatch::find(MissileId id) const {
  const auto row = row_of(id);
  return row ? std::optional(rows(0, end_).at(*row)) : std::nullopt;
}

std::size_t MissileBatch::tiles_in_hole() const {
  if (!is_compacting()) {
    return 0;
  }
  const std::size_t begin = first_aligned() + tiles_before(hole_begin_) * kTileRows;
  return begin < hole_end_ ? (hole_end_ - begin) / kTileRows : 0;
}

MissileRows MissileBatch::rows(std::size_t begin, std::size_t end) const {
  return {.weapon = weapon_,
          .size = end - begin,
          .x = x_.data() + begin,
          .y = y_.data() + begin,
          .z = z_.data() + begin,
          .qx = qx_.data() + begin,
          .qy = qy_.data() + begin,
          .qz = qz_.data() + begin,
          .qw = qw_.data() + begin,
          .targets = targets_.data() + begin,
          .ids = ids_.data() + begin,
          .owners = owners_.data() + begin,
          .launched = launched_.data() + begin,
          .teams = teams_.data() + begin,
          .speeds = from_row(speeds_, begin),
          .chases = from_row(chases_, begin),
          .ancestors = from_row(ancestors_, begin)};
}

std::optional<std::size_t> MissileBatch::row_of(MissileId id) const {
  if (size_ == 0 || id > ids_[end_ - 1]) {
    return std::nullopt;
  }
  const bool is_before_hole = first_ < hole_begin_ && id <= ids_[hole_begin_ - 1];
  std::size_t row = is_before_hole ? first_ : std::max(first_, hole_end_);
  if (id < ids_[row]) {
    return std::nullopt;
  }

  // As std::lower_bound, which would mispredict every other step.
  const std::size_t end = is_before_hole ? hole_begin_ : end_;
  for (std::size_t length = end - row; length > 1; length -= length / 2) {
    row += length / 2 * static_cast<std::size_t>(ids_[row + length / 2 - 1] < id);
  }
  return ids_[row] == id && targets_[row] != kRemovedRow ? std::optional(row) : std::nullopt;
}

void MissileBatch::resize(std::size_t rows) {
  end_ = rows;
  const std::size_t padded = (rows + kRowPadding - 1) / kRowPadding * kRowPadding;
  if (padded != ids_.size()) {
    // Each column doubles from a size of its own, so that they are copied in different ticks.
    std::size_t first_capacity = kRowPadding;
    for_each_column([&](auto& column) {
      column.reserve(first_capacity *
                     std::bit_ceil((padded + first_capacity - 1) / first_capacity));
      column.resize(padded);
      ++first_capacity;
    });
  }
  std::fill(targets_.data() + rows, targets_.data() + padded, kRemovedRow);
}

void MissileBatch::write(std::size_t row, const Missile& missile) {
  const auto& [position, rotation] = missile.pose;
  x_[row] = position.x;
  y_[row] = position.y;
  z_[row] = position.z;
  qx_[row] = rotation.x;
  qy_[row] = rotation.y;
  qz_[row] = rotation.z;
  qw_[row] = rotation.w;
  set_target(row, missile.target, missile.target_missile);
  launched_low_[row] = static_cast<std::uint32_t>(missile.launched);
  launched_[row] = missile.launched;
  ids_[row] = missile.id;
  owners_[row] = missile.owner;
  teams_[row] = missile.team;
  if (speeds_) {
    (*speeds_)[row] = missile.speed;
  }
  if (!ancestors_ && missile.ancestor != MissileId::none) {
    ancestors_.emplace(ids_.size());
  }
  if (ancestors_) {
    (*ancestors_)[row] = missile.ancestor;
  }
}

void MissileBatch::set_target(std::size_t row, Slot target, MissileId target_missile) {
  if (target_missile == MissileId::none) {
    targets_[row] = stored_target(target);
    return;
  }
  if (!chases_) {
    chases_.emplace(ids_.size());
  }
  targets_[row] = kChasesMissile;
  (*chases_)[row] = {.missile = target_missile};
}

void MissileBatch::move_rows(std::size_t begin, std::size_t end, std::size_t to) {
  for_each_column([=](auto& column) {
    std::memmove(column.data() + to, column.data() + begin, (end - begin) * sizeof(column[0]));
  });
}

void MissileBatch::mark_removed(std::size_t row) {
  targets_[row] = kRemovedRow;
  --size_;
}

/// Gaps cost time in every tick, while rows before the first cost only memory.
void MissileBatch::tidy(std::size_t removed) {
  // Enough to be done well before there are as many gaps again.
  constexpr std::size_t kRowsPerRemoval = 32;

  const std::size_t last = is_compacting() ? hole_begin_ : end_;
  while (first_ < last && targets_[first_] == kRemovedRow) {
    ++first_;
  }
  const std::size_t gaps = end_ - first_ - size_;
  if (is_compacting() || gaps > size_ / 16 + kRowPadding || first_ > size_ / 2 + kRowPadding) {
    compact(removed * kRowsPerRemoval);
  }
}

/// Moves the living ones of the next `rows` rows from behind the hole to before it.
void MissileBatch::compact(std::size_t rows) {
  if (!is_compacting()) {
    hole_end_ = std::exchange(first_, 0);
  }
  const std::size_t stop = std::min(hole_end_ + rows, end_);
  for (std::size_t row = hole_end_; row < stop;) {
    const auto gap = static_cast<std::size_t>(
        std::find(targets_.data() + row, targets_.data() + stop, kRemovedRow) - targets_.data());
    if (gap > row) {
      move_rows(row, gap, hole_begin_);
      hole_begin_ += gap - row;
    }
    row = gap + 1;
  }

  if (stop < end_) {
    std::fill(targets_.data() + std::max(hole_begin_, hole_end_), targets_.data() + stop,
              kRemovedRow);
    hole_end_ = stop;
    return;
  }
  hole_end_ = 0;
  resize(std::exchange(hole_begin_, 0));
  launches_rise_ =
      launches_rise_ || std::is_sorted(launched_.data() + first_, launched_.data() + end_);
}

}  // namespace homing
