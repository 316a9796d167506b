#include "web/wasm/columns.hpp"

#include <algorithm>
#include <array>

#include "web/wasm/values.hpp"

namespace homing::js {
namespace {

/// Writes 16 floats straight to their places, since a matrix that is copied costs twice as much.
void write_matrix(const Pose& pose, float* floats) {
  const glm::quat q = mirrored(pose.rotation);
  const glm::vec3 twice(2 * q.x, 2 * q.y, 2 * q.z);
  const auto column = [floats](int number, glm::vec3 values) {
    floats[4 * number] = values.x;
    floats[4 * number + 1] = values.y;
    floats[4 * number + 2] = values.z;
    floats[4 * number + 3] = number == 3 ? 1 : 0;
  };
  column(0, {1 - (twice.y * q.y + twice.z * q.z), twice.x * q.y + twice.z * q.w,
             twice.x * q.z - twice.y * q.w});
  column(1, {twice.x * q.y - twice.z * q.w, 1 - (twice.x * q.x + twice.z * q.z),
             twice.y * q.z + twice.x * q.w});
  column(2, {twice.x * q.z + twice.y * q.w, twice.y * q.z - twice.x * q.w,
             1 - (twice.x * q.x + twice.y * q.y)});
  column(3, mirrored(pose.position));
}

template <typename Number>
Number* resized(std::vector<Number>& numbers, std::size_t size) {
  numbers.resize(size);
  return numbers.data();
}

template <typename Number>
void column(std::string_view key, std::vector<Number>& numbers) {
  push_array(numbers.data(), numbers.size(), &numbers);
  name(key);
}

}  // namespace

void ShipColumns::push(std::span<const ShipView> ships) {
  float* const matrices = resized(matrices_, 16 * ships.size());
  auto* const ids = resized(ids_, ships.size());
  auto* const lives = resized(lives_, ships.size());
  float* const velocities = resized(velocities_, 3 * ships.size());
  float* const rotations = resized(rotations_, 4 * ships.size());
  for (std::size_t i = 0; i < ships.size(); ++i) {
    write_matrix(ships[i].pose, matrices + 16 * i);
    ids[i] = static_cast<std::uint32_t>(ships[i].id);
    lives[i] = ships[i].life;
    const glm::vec3 velocity = mirrored(ships[i].velocity);
    const glm::quat q = mirrored(ships[i].pose.rotation);
    std::ranges::copy(std::array{velocity.x, velocity.y, velocity.z}, velocities + 3 * i);
    std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, rotations + 4 * i);
  }

  push_object();
  column("matrices", matrices_);
  column("ids", ids_);
  column("lives", lives_);
  column("velocities", velocities_);
  column("rotations", rotations_);
}

// In one pass, because a crowd's views do not fit the cache.
void MissileColumns::push(std::span<const MissileView> missiles) {
  const std::size_t count = missiles.size();
  float* const matrices = resized(matrices_, 16 * count);
  double* const ids = resized(ids_, count);
  auto* const weapons = resized(weapons_, count);
  auto* const owners = resized(owners_, count);
  auto* const targets = resized(targets_, count);
  double* const target_missiles = resized(target_missiles_, count);
  auto* const shots = resized(shots_, count);
  float* const speeds = resized(speeds_, count);
  float* const opacities = resized(opacities_, count);
  for (std::size_t i = 0; i < count; ++i) {
    const MissileView& missile = missiles[i];
    write_matrix(missile.pose, matrices + 16 * i);
    ids[i] = number_of(missile.id);
    weapons[i] = missile.weapon;
    owners[i] = static_cast<std::uint32_t>(missile.owner);
    targets[i] = static_cast<std::uint32_t>(missile.target);
    target_missiles[i] = number_of(missile.target_missile);
    shots[i] = static_cast<std::uint32_t>(missile.shot);
    speeds[i] = missile.speed;
    opacities[i] = missile.opacity;
  }

  push_object();
  field("count", count);
  column("matrices", matrices_);
  column("ids", ids_);
  column("weapons", weapons_);
  column("owners", owners_);
  column("targets", targets_);
  column("target_missiles", target_missiles_);
  column("shots", shots_);
  column("speeds", speeds_);
  column("opacities", opacities_);
}

}  // namespace homing::js
