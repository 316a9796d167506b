#include "client/scene/swarm_interpolator.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "client/replica/by_id.hpp"
#include "client/scene/blend_kernel.hpp"
#include "motion/trig.hpp"

namespace homing {
namespace {

// A crowd does not fit the cache, and its columns are more than a processor reads ahead by itself.
constexpr std::ptrdiff_t kViewsAhead = 24;

/// Asks for the group of rows that is a tile after `row`.
HWY_INLINE void read_ahead(const MissileRows& rows, std::size_t row, bool with_labels) {
  row += kTileRows;
  if (row + kRowPadding > rows.size) {
    return;
  }
  const auto fetch = [](const auto*... places) { (hwy::Prefetch(places), ...); };
  fetch(rows.x + row, rows.y + row, rows.z + row, rows.qx + row, rows.qy + row, rows.qz + row,
        rows.qw + row, rows.targets + row, rows.ids + row, rows.ids + row + kRowPadding / 2);
  if (with_labels) {
    fetch(rows.owners + row, rows.launched + row, rows.launched + row + kRowPadding / 2);
  }
}

void copy_poses(const MissileRows& rows, std::size_t row, std::size_t count, PoseTile& tile,
                std::size_t place) {
  std::copy_n(rows.x + row, count, &tile.position.x[place]);
  std::copy_n(rows.y + row, count, &tile.position.y[place]);
  std::copy_n(rows.z + row, count, &tile.position.z[place]);
  std::copy_n(rows.qx + row, count, &tile.qx[place]);
  std::copy_n(rows.qy + row, count, &tile.qy[place]);
  std::copy_n(rows.qz + row, count, &tile.qz[place]);
  std::copy_n(rows.qw + row, count, &tile.qw[place]);
}

void set_pose(const Pose& pose, PoseTile& tile, std::size_t place) {
  tile.position.x[place] = pose.position.x;
  tile.position.y[place] = pose.position.y;
  tile.position.z[place] = pose.position.z;
  tile.qx[place] = pose.rotation.x;
  tile.qy[place] = pose.rotation.y;
  tile.qz[place] = pose.rotation.z;
  tile.qw[place] = pose.rotation.w;
}

std::size_t padded(std::size_t rows) {
  return (rows + kRowPadding - 1) / kRowPadding * kRowPadding;
}

/// As std::mismatch, but a group at a time, which the compiler makes vector code of.
std::size_t count_equal(const MissileId* a, const MissileId* b, std::size_t most) {
  std::size_t count = 0;
  for (; count + kRowPadding <= most; count += kRowPadding) {
    std::uint64_t differences = 0;
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kRowPadding; ++lane) {
      differences |=
          static_cast<std::uint64_t>(a[count + lane]) ^ static_cast<std::uint64_t>(b[count + lane]);
    }
    if (differences != 0) {
      break;
    }
  }
  return std::mismatch(a + count, a + most, b + count).first - a;
}

}  // namespace

/// Goes through the missiles of one weapon, and blends each tile when it comes to it.
class SwarmInterpolator::Cursor {
 public:
  // The tiles are written before they are read, and clearing them would take long.
  Cursor(const RoomSpec& room, const FlownTick& flown, const MissileRows& rows, float share,
         std::span<MissileView> views, InvolvedMissiles& involved)
      : room_(room),
        flown_(flown),
        share_(share),
        views_(views),
        involved_(involved),
        from_(rows),
        to_(flown.after->rows(rows.weapon)) {}

  [[nodiscard]] bool is_done() const { return row_ >= from_.size; }
  [[nodiscard]] MissileId next_id() const { return from_.ids[row_]; }

  /// Writes the missiles up to the id `last`, and returns the place after them.
  MissileView* write_through(MissileId last, MissileView* view) {
    while (!is_done() && (from_.removed(row_) || next_id() <= last)) {
      if (row_ == tile_end_) {
        blend_next_tile();
      }
      view = write_from_tile(last, view);
    }
    return view;
  }

 private:
  MissileView* write_from_tile(MissileId last, MissileView* view) {
    // Copies, or each write to a view would have them read again.
    const std::int32_t* const targets = from_.targets;
    const MissileId* const ids = from_.ids;
    const ShipId* const owners = from_.owners;
    const Tick* const launched = from_.launched;
    const FlownTick flown = flown_;
    const WeaponIndex weapon = from_.weapon;
    const bool has_links = from_.chases != nullptr || from_.ancestors != nullptr;
    const std::size_t end = tile_end_;
    const MissileView* const views_end = views_.data() + views_.size();
    const ShipId ship = involved_.ship;

    std::size_t row = row_;
    for (; row < end; ++row) {
      const std::int32_t target = targets[row];
      if (target == kRemovedRow) {
        continue;
      }
      if (ids[row] > last) {
        break;
      }
      if (row % kRowPadding == 0) {
        read_ahead(from_, row, true);
        read_ahead(to_, to_row_ - std::min(to_row_, end - row), false);
      }
      if (views_end - view > kViewsAhead) {
        hwy::Prefetch(&view[kViewsAhead].id);
        hwy::Prefetch(&view[kViewsAhead].opacity);
      }

      const auto [x, y, z, qx] = blended_.heads[row % kTileRows];
      const auto [qy, qz, qw, speed] = blended_.tails[row % kTileRows];
      *view = {.id = ids[row],
               .owner = owners[row],
               .target = flown.ship_in(Slot{target}),
               .pose = {{x, y, z}, {qw, qx, qy, qz}},
               .speed = speed,
               .launched = launched[row],
               .weapon = weapon};
      if (has_links) {
        const Missile missile = from_.at(row);
        view->target_missile = missile.target_missile;
        view->ancestor = missile.ancestor;
      }
      if (ship != ShipId::none && (view->owner == ship || view->target == ship)) {
        involved_.before.emplace_back(*view).pose = from_.at(row).pose;
        involved_.places.push_back({view->id, static_cast<std::size_t>(view - views_.data())});
      }
      ++view;
    }
    row_ = row;
    return view;
  }

  void blend_next_tile() {
    const std::size_t first = tile_end_;
    tile_end_ = std::min(first + kTileRows, from_.size);
    const std::size_t size = tile_end_ - first;
    find_speeds(first, size);
    PoseTile ends;
    if (share_ > 0) {
      find_ends(first, size, ends);
    }
    blend_tile({from_, first, size, ends, speeds_, share_}, blended_);
  }

  /// As speed_of() does for one missile.
  void find_speeds(std::size_t first, std::size_t size) {
    const WeaponSpec& weapon = room_.weapons[from_.weapon];
    if (from_.speeds != nullptr) {
      std::copy_n(from_.speeds + first, padded(size), speeds_.data());
    } else if (weapon.acceleration <= 0) {
      std::fill_n(speeds_.data(), padded(size), missile_speed(weapon, room_.tick_rate, 0, true));
    } else {
      const Tick* launched = from_.launched + first;
      for (std::size_t i = 0; i < padded(size); ++i) {
        speeds_[i] = i > 0 && launched[i] == launched[i - 1]
                         ? speeds_[i - 1]
                         : missile_speed(weapon, room_.tick_rate, flown_.tick - launched[i], true);
      }
    }
    for (std::size_t i = 0; weapon.on_target_lost == OnTargetLost::hover && i < size; ++i) {
      speeds_[i] = Slot{from_.targets[first + i]} == Slot::none ? 0 : speeds_[i];
    }
  }

  /// Lines up each row's pose at the end of the tick. A tick removes few rows and moves them
  /// seldom, so both sides have the same ids in long runs.
  void find_ends(std::size_t first, std::size_t size, PoseTile& ends) {
    std::array<std::int32_t, kTileRows> targets;
    for (std::size_t i = 0; i < padded(size);) {
      if (const std::size_t run = i < size ? find_run(first + i) : 0; run > 0) {
        copy_poses(to_, to_row_, run, ends, i);
        std::copy_n(to_.targets + to_row_, run, &targets[i]);
        to_row_ += run;
        i += run;
      } else {
        set_pose({}, ends, i);
        targets[i++] = kRemovedRow;
      }
    }

    const std::int32_t* earlier = from_.targets + first;
    for_each_row_if(
        size,
        [&](std::size_t i) { return (targets[i] == kRemovedRow) > (earlier[i] == kRemovedRow); },
        [&](std::size_t i) { set_pose(last_pose(first + i), ends, i); });
  }

  /// Moves `to_row_` to the missile in `row`, and counts the tile's rows that match from there.
  std::size_t find_run(std::size_t row) {
    if (from_.removed(row)) {
      return 0;
    }
    while (to_row_ < to_.size && (to_.removed(to_row_) || to_.ids[to_row_] < from_.ids[row])) {
      ++to_row_;
    }
    return count_equal(from_.ids + row, to_.ids + to_row_,
                       std::min(tile_end_ - row, to_.size - to_row_));
  }

  /// Of a missile that is gone after the tick: where it ends, or straight on if it leaves the view.
  [[nodiscard]] Pose last_pose(std::size_t row) const {
    const Pose pose = from_.at(row).pose;
    const Event* end = flown_.end_of(from_.ids[row]);
    const float step = speeds_[row % kTileRows] / static_cast<float>(room_.tick_rate);
    return {end != nullptr ? end->position : pose.position + nose_of(pose.rotation) * step,
            pose.rotation};
  }

  BlendedTile blended_;
  TileColumn speeds_;
  const RoomSpec& room_;
  FlownTick flown_;
  float share_;
  std::span<MissileView> views_;
  InvolvedMissiles& involved_;
  MissileRows from_;
  MissileRows to_;
  std::size_t row_ = 0;
  std::size_t to_row_ = 0;
  std::size_t tile_end_ = 0;
};

SwarmInterpolator::SwarmInterpolator(const RoomSpec& room) : room_(room) {}
SwarmInterpolator::~SwarmInterpolator() = default;

void SwarmInterpolator::list(const FlownTick& flown, float share,
                             std::vector<MissileView>& missiles, InvolvedMissiles& involved) {
  missiles.resize(flown.before->size());
  involved.before.clear();
  involved.places.clear();
  cursors_.clear();
  for (const MissileRows& rows : flown.before->weapons()) {
    cursors_.emplace_back(room_, flown, rows, share, missiles, involved);
  }

  // Merges the weapons. The one with the lowest id is at the back, and writes up to the next one's.
  heads_.clear();
  for (Cursor& cursor : cursors_) {
    heads_.push_back({MissileId::none, &cursor});
  }
  MissileView* view = missiles.data();
  while (!heads_.empty()) {
    Cursor& cursor = *heads_.back().cursor;
    std::size_t place = heads_.size() - 1;
    view = cursor.write_through(place > 0 ? heads_[place - 1].id : kHighestMissile, view);
    if (cursor.is_done()) {
      heads_.pop_back();
      continue;
    }
    for (; place > 0 && heads_[place - 1].id < cursor.next_id(); --place) {
      heads_[place] = heads_[place - 1];
    }
    heads_[place] = {cursor.next_id(), &cursor};
  }
}

}  // namespace homing
