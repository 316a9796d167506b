#include "arena/collisions.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/vector_double3.hpp>
#include <glm/geometric.hpp>
#include <tuple>
#include <utility>

namespace homing {
namespace {

/// Testing this many missiles against every ship costs about as much as building a grid.
constexpr std::size_t kMostRowsWithoutGrid = 96;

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
  grid_reach_.reset();
  expected_reach_ = std::exchange(longest_reach_, 0);
  rows_without_grid_ = 0;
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
  const float reach = room_.weapons[rows.weapon].radius + rows.longest_step;

  // A few fast rounds among slow missiles are not worth a coarser grid.
  if (grid_reach_ && reach > *grid_reach_ &&
      rows_without_grid_ + rows.size <= kMostRowsWithoutGrid) {
    rows_without_grid_ += rows.size;
    const float further = (reach - *grid_reach_) * 1.001F;
    for (std::size_t row = 0; row < rows.size; ++row) {
      test_row(rows, row, [&](auto visit) {
        for (ShipGrid::Body body : grid_.bodies()) {
          body.reach += further;
          visit(body);
        }
      });
    }
    return;
  }

  fit_grid(rows, reach);
  OccupiedRows near;
  grid_.find_near(rows, near);
  for (const std::int32_t row : std::span(near.rows).first(near.count)) {
    test_row(rows, row, [&](auto visit) { grid_.for_each_body(near.cells[row], visit); });
  }
}

/// Building the grid costs as much as testing thousands of missiles, so tiles share one if they
/// can.
void Collisions::fit_grid(const FlownRows& rows, float reach) {
  longest_reach_ = std::max(longest_reach_, reach);
  const float coarsest = 2 * reach + room_.ship.radius;
  const bool is_worth_finer_cells = rows.size > kTileRows / 2 && grid_reach_ > coarsest;
  if (grid_reach_ && reach <= *grid_reach_ && !is_worth_finer_cells) {
    return;
  }

  // With a little to spare, for the tiles of other speeds and weapons that are still to come.
  const bool reaches_vary = rows.speeds != nullptr || room_.weapons.size() > 1;
  grid_reach_ = reaches_vary
                    ? std::clamp(expected_reach_ * 1.1F, reach + rows.longest_step / 2, coarsest)
                    : reach;
  grid_.rebuild(ships_, *grid_reach_);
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
