#include "arena/interceptions.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <tuple>
#include <utility>

namespace homing {
namespace {

/// Whether a point that leaves `start` comes near enough to the origin to be worth the exact test.
/// It has no branch to mispredict.
bool may_touch(glm::vec3 start, glm::vec3 path, float radius) {
  const float share = -glm::dot(start, path) / (glm::dot(path, path) + 1e-12F);
  const glm::vec3 nearest = start + path * std::min(std::max(0.0F, share), 1.0F);
  const float reach = radius * 1.001F + 0.01F;
  return glm::dot(nearest, nearest) <= reach * reach;
}

}  // namespace

Interceptions::Tile::Tile(const FlownRows& flown) : rows(flown) {
  std::copy_n(flown.from_x, flown.size, from.x.begin());
  std::copy_n(flown.from_y, flown.size, from.y.begin());
  std::copy_n(flown.from_z, flown.size, from.z.begin());
}

void Interceptions::begin(const Swarm& missiles) {
  interceptors_.clear();
  tiles_.clear();
  longest_victim_step_ = 0;
  has_interceptors_ = false;
  for (std::size_t weapon = 0; weapon < missiles.weapon_count(); ++weapon) {
    has_interceptors_ |= room_.weapons[weapon].intercepts &&
                         missiles.rows(static_cast<WeaponIndex>(weapon)).size > 0;
  }
}

void Interceptions::add(const FlownRows& rows) {
  if (!has_interceptors_) {
    return;
  }
  const WeaponSpec& weapon = room_.weapons[rows.weapon];
  for (std::size_t row = 0; weapon.intercepts && row < rows.size; ++row) {
    if (!rows.removed(row)) {
      interceptors_.push_back(path_of(rows, row, rows.from(row)));
    }
  }

  if (!weapon.intercepts || weapon.turn_rate > 0) {
    tiles_.emplace_back(rows);
    longest_victim_step_ = std::max(longest_victim_step_, rows.longest_step);
  }
}

Interceptions::Path Interceptions::path_of(const MissileRows& rows, std::size_t row,
                                           glm::vec3 from) const {
  return {.from = from,
          .step = rows.position(row) - from,
          .radius = room_.weapons[rows.weapon].radius,
          .owner = rows.owners[row],
          .id = rows.ids[row],
          .team = rows.teams[row]};
}

std::span<const Interceptions::Contact> Interceptions::finish(
    std::span<const Collisions::Contact> collisions) {
  contacts_.clear();
  if (interceptors_.empty() || tiles_.empty()) {
    return contacts_;
  }

  collisions_.assign(collisions.begin(), collisions.end());
  std::ranges::sort(collisions_, {}, &Collisions::Contact::missile);
  build_grid();
  for (const Tile& tile : tiles_) {
    test(tile);
  }
  clear_grid();
  std::ranges::sort(contacts_, {}, [](const Contact& contact) {
    return std::tuple(contact.share, contact.victim);
  });
  return contacts_;
}

void Interceptions::build_grid() {
  float longest_step_squared = 0;
  float largest_radius = 0;
  for (const Path& path : interceptors_) {
    longest_step_squared = std::max(longest_step_squared, glm::dot(path.step, path.step));
    largest_radius = std::max(largest_radius, path.radius);
  }

  if (!occupancy_) {
    occupancy_.emplace();
    first_entries_.assign(std::size_t{1} << (3 * Occupancy::kAxisBits), -1);
  }

  // So a path is at most three pieces, and a piece spans at most three cells along an axis.
  constexpr float kSmallestEdge = 1;
  occupancy_->cells_per_metre =
      1 / std::max({4 * (largest_radius + longest_victim_step_),
                    std::sqrt(longest_step_squared) / 2.9F, kSmallestEdge});
  for (std::uint32_t interceptor = 0; interceptor < interceptors_.size(); ++interceptor) {
    enter(interceptor);
  }
  for (std::int32_t index = 0; index < std::ssize(entries_); ++index) {
    Entry& entry = entries_[index];
    occupancy_->mark(entry.cell);
    entry.next = std::exchange(first_entries_[entry.cell], index);
  }
}

void Interceptions::enter(std::uint32_t interceptor) {
  const Occupancy& occupancy = *occupancy_;
  const Path& path = interceptors_[interceptor];
  const float reach = path.radius + longest_victim_step_ + 0.01F;
  const int pieces = 1 + static_cast<int>(glm::length(path.step) * occupancy.cells_per_metre);
  const glm::vec3 piece = path.step / static_cast<float>(pieces);

  for (int index = 0; index < pieces; ++index) {
    const glm::vec3 start = path.from + piece * static_cast<float>(index);
    const glm::ivec3 low = occupancy.coordinates(glm::min(start, start + piece) - reach);
    const glm::ivec3 high = occupancy.coordinates(glm::max(start, start + piece) + reach);
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
          entries_.push_back({Occupancy::cell(x, y, z), interceptor, -1});
        }
      }
    }
  }
}

void Interceptions::clear_grid() {
  for (const Entry& entry : entries_) {
    occupancy_->clear_word_of(entry.cell);
    first_entries_[entry.cell] = -1;
  }
  entries_.clear();
}

void Interceptions::test(const Tile& tile) {
  const MissileRows& rows = tile.rows;
  // An interceptor that steers at nothing is a bullet, and bullets do not shoot each other down.
  const std::int32_t least_target = room_.weapons[rows.weapon].intercepts ? 0 : kRemovedRow + 1;

  OccupiedRows near;
  find_occupied(*occupancy_, rows, near);
  std::array<Search, kTileRows> searches;
  std::size_t count = 0;
  for (const std::int32_t row : std::span(near.rows).first(near.count)) {
    if (rows.targets[row] >= least_target) {
      searches[count++] = {row, first_entries_[near.cells[row]]};
    }
  }
  while (count > 0) {
    count = advance(tile, std::span(searches).first(count));
  }
}

/// Takes every search one entry further, and returns how many go on. In a crowd each entry and each
/// path is a cache miss, and in short loops over many searches those overlap.
std::size_t Interceptions::advance(const Tile& tile, std::span<Search> searches) {
  std::array<Entry, kTileRows> entries;
  for (std::size_t index = 0; index < searches.size(); ++index) {
    entries[index] = entries_[searches[index].entry];
  }

  std::array<bool, kTileRows> is_close;
  for (std::size_t index = 0; index < searches.size(); ++index) {
    const Path& interceptor = interceptors_[entries[index].interceptor];
    const glm::vec3 from = tile.start(searches[index].row);
    const glm::vec3 step = tile.rows.position(searches[index].row) - from;
    is_close[index] =
        may_touch(interceptor.from - from, interceptor.step - step, interceptor.radius);
  }

  std::size_t kept = 0;
  for (std::size_t index = 0; index < searches.size(); ++index) {
    const auto [row, entry] = searches[index];
    if (is_close[index]) {
      test(path_of(tile.rows, row, tile.start(row)), entry);
    } else {
      searches[kept] = {row, entries[index].next};
      kept += static_cast<std::size_t>(entries[index].next >= 0);
    }
  }
  return kept;
}

void Interceptions::test(const Path& victim, std::int32_t first_entry) {
  const Path* first = nullptr;
  float earliest = 2;
  for (std::int32_t at = first_entry; at >= 0 && earliest > 0; at = entries_[at].next) {
    const Path& interceptor = interceptors_[entries_[at].interceptor];
    if (const std::optional<float> share = touch(victim, interceptor); share && *share < earliest) {
      first = &interceptor;
      earliest = *share;
    }
  }

  if (first != nullptr) {
    contacts_.push_back({earliest, victim.id, first->id, first->owner,
                         victim.from + victim.step * earliest,
                         first->from + first->step * earliest});
  }
}

std::optional<float> Interceptions::touch(const Path& victim, const Path& interceptor) const {
  if (victim.owner == interceptor.owner) {
    return std::nullopt;
  }
  const std::optional<float> share =
      first_touch(glm::dvec3(interceptor.from) - glm::dvec3(victim.from),
                  interceptor.step - victim.step, interceptor.radius);
  if (!share || has_collided(victim.id, *share) || has_collided(interceptor.id, *share)) {
    return std::nullopt;
  }
  const TeamIndex team = team_of(interceptor.team, interceptor.owner, fleet_.ships());
  return team != 0 && team == team_of(victim.team, victim.owner, fleet_.ships()) ? std::nullopt
                                                                                 : share;
}

bool Interceptions::has_collided(MissileId missile, float share) const {
  const auto found =
      std::ranges::lower_bound(collisions_, missile, {}, &Collisions::Contact::missile);
  return found != collisions_.end() && found->missile == missile && found->share < share;
}

}  // namespace homing
