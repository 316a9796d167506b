#include "arena/collisions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>
#include <tuple>
#include <utility>

namespace homing {
namespace {

/// Testing this many missiles against every ship costs about as much as filling a grid's cells.
constexpr std::size_t kMostRowsWithoutCells = 96;

glm::vec3 position_at(const FlownRows& rows, std::size_t row, float share) {
  return rows.from(row) + (rows.position(row) - rows.from(row)) * share;
}

}  // namespace

std::optional<float> first_touch(glm::vec3 from, glm::vec3 to, const Ship& ship, float radius) {
  // In the ship's frame this is a ray against a sphere. Doubles keep a long ray's grazes exact.
  const glm::dvec3 start = glm::dvec3(from) - glm::dvec3(to_metres(ship.point - ship.step));
  const glm::dvec3 path = glm::dvec3(to) - glm::dvec3(to_metres(ship.point)) - start;
  return first_touch(start, path, radius);
}

std::optional<float> first_touch(glm::dvec3 start, glm::dvec3 path, float radius) {
  const double outside = glm::dot(start, start) - double{radius} * radius;
  if (outside <= 0) {
    return 0.0F;
  }

  const double closing = -glm::dot(start, path);
  const double discriminant = closing * closing - glm::dot(path, path) * outside;
  if (closing <= 0 || discriminant < 0) {
    return std::nullopt;
  }

  const double share = outside / (closing + std::sqrt(discriminant));
  return share <= 1 ? std::optional(static_cast<float>(share)) : std::nullopt;
}

Collisions::Collisions(const RoomSpec& room, const Obstacles& obstacles)
    : room_(room), obstacles_(obstacles) {}

void Collisions::begin(std::span<const Ship> ships, Tick tick) {
  ships_ = ships;
  tick_ = tick;
  for (auto& [power, grid] : grids_) {
    grid.reach.reset();
    grid.rows = 0;
  }
  contacts_.clear();
}

void Collisions::test(const FlownRows& rows) {
  const std::size_t first = contacts_.size();
  test_ships(rows);
  if (!obstacles_.empty()) {
    test_obstacles(rows, first);
  }
}

std::span<const Collisions::Contact> Collisions::finish() {
  std::ranges::sort(contacts_, {}, [](const Contact& contact) {
    return std::tuple(contact.share, contact.missile);
  });
  return contacts_;
}

void Collisions::test_ships(const FlownRows& rows) {
  SharedGrid& shared = grid_for(room_.weapons[rows.weapon].radius + rows.longest_step);
  ShipGrid& grid = shared.ships;

  shared.rows += rows.size;
  if (shared.rows <= kMostRowsWithoutCells) {
    for (std::size_t row = 0; row < rows.size; ++row) {
      test_row(rows, row, [&](auto visit) { std::ranges::for_each(grid.bodies(), visit); });
    }
    return;
  }

  grid.fill_cells();
  OccupiedRows near;
  grid.find_near(rows, near);
  for (const std::int32_t row : std::span(near.rows).first(near.count)) {
    test_row(rows, row, [&](auto visit) { grid.for_each_body(near.cells[row], visit); });
  }
}

/// Cells are best no larger than they must be, so a grid is sized by what its tiles reached last
/// time. If one then reaches further, the grid is made once more, for the most that any could.
Collisions::SharedGrid& Collisions::grid_for(float reach) {
  constexpr float kMostRadii = 1 << 30;
  constexpr float kSpare = 1.05F;
  const auto radii = static_cast<unsigned>(std::min(kMostRadii, reach / room_.ship.radius));
  const auto power = static_cast<int>(std::bit_width(radii));
  SharedGrid& grid = grids_[power];

  if (!grid.reach) {
    grid.reach = std::max(reach, std::exchange(grid.longest_reach, 0)) * kSpare;
    grid.ships.reset(ships_, *grid.reach);
  } else if (reach > *grid.reach) {
    grid.reach = std::max(reach, std::ldexp(room_.ship.radius, power));
    grid.ships.reset(ships_, *grid.reach);
  }
  grid.longest_reach = std::max(grid.longest_reach, reach);
  return grid;
}

template <typename ForEachBody>
void Collisions::test_row(const FlownRows& rows, std::size_t row, ForEachBody for_each_body) {
  const WeaponSpec& weapon = room_.weapons[rows.weapon];
  if (rows.removed(row) || (weapon.arming_seconds > 0 &&
                            tick_ - rows.launched[row] <= arming_ticks(weapon, room_.tick_rate))) {
    return;
  }

  const glm::vec3 to = rows.position(row);
  const TeamIndex spared =
      weapon.passes_teammates ? team_of(rows.teams[row], rows.owners[row], ships_) : 0;
  Contact first;

  for_each_body([&](const ShipGrid::Body& body) {
    if (!body.may_be_hit(to, rows.owners[row]) ||
        (spared != 0 && body.ship->entry.team == spared)) {
      return;
    }

    const float radius = body.ship->spec.radius + weapon.radius;
    const std::optional<float> share = first_touch(rows.from(row), to, *body.ship, radius);
    if (share && (first.ship == nullptr ||
                  std::tuple(*share, body.id) < std::tuple(first.share, first.ship->entry.id))) {
      first = {*share, rows.ids[row], body.ship, position_at(rows, row, *share)};
    }
  });

  if (first.ship != nullptr) {
    contacts_.push_back(first);
  }
}

void Collisions::test_obstacles(const FlownRows& rows, std::size_t first_ship_contact) {
  blocked_.clear();
  find_blocked(obstacles_, rows, blocked_);

  const std::size_t ship_contacts = contacts_.size() - first_ship_contact;
  for (const RowContact& blocked : blocked_) {
    const Contact contact{blocked.share, rows.ids[blocked.row], nullptr,
                          position_at(rows, blocked.row, blocked.share)};

    const auto rivals = std::span(contacts_).subspan(first_ship_contact, ship_contacts);
    const auto rival = std::ranges::find(rivals, contact.missile, &Contact::missile);
    if (rival == rivals.end()) {
      contacts_.push_back(contact);
    } else if (contact.share < rival->share) {
      *rival = contact;
    }
  }
}

}  // namespace homing
