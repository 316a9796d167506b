#include "web/wasm/columns.hpp"

#include <cstring>

#include "web/wasm/values.hpp"

namespace homing::js {
namespace {

glm::mat4 matrix_of(const Pose& pose) {
  glm::mat4 matrix = glm::mat4_cast(mirrored(pose.rotation));
  matrix[3] = glm::vec4(mirrored(pose.position), 1);
  return matrix;
}

/// Sets the field `key` to the numbers that `cell` gives for each row: one, or a vector or matrix.
template <typename Number, typename Row, typename Cell>
void column(std::string_view key, std::vector<Number>& numbers, std::span<const Row> rows,
            Cell cell) {
  constexpr std::size_t kCellBytes = sizeof(std::invoke_result_t<Cell, Row>);
  constexpr std::size_t kWidth = kCellBytes / sizeof(Number);
  numbers.resize(rows.size() * kWidth);
  Number* next = numbers.data();
  for (const Row& row : rows) {
    const auto value = cell(row);
    std::memcpy(next, &value, sizeof value);
    next += kWidth;
  }
  push_array(numbers.data(), numbers.size(), &numbers);
  name(key);
}

}  // namespace

void ShipColumns::push(std::span<const ShipView> ships) {
  push_object();
  column("matrices", matrices_, ships, [](const ShipView& ship) { return matrix_of(ship.pose); });
  column("ids", ids_, ships, [](const ShipView& ship) { return ship.id; });
  column("lives", lives_, ships, [](const ShipView& ship) { return ship.life; });
  column("velocities", velocities_, ships,
         [](const ShipView& ship) { return mirrored(ship.velocity); });
  column("rotations", rotations_, ships, [](const ShipView& ship) {
    const glm::quat rotation = mirrored(ship.pose.rotation);
    return glm::vec4(rotation.x, rotation.y, rotation.z, rotation.w);
  });
}

void MissileColumns::push(std::span<const MissileView> missiles) {
  using Row = const MissileView&;
  push_object();
  field("count", missiles.size());
  column("matrices", matrices_, missiles, [](Row missile) { return matrix_of(missile.pose); });
  column("ids", ids_, missiles, [](Row missile) { return number_of(missile.id); });
  column("weapons", weapons_, missiles, [](Row missile) { return missile.weapon; });
  column("owners", owners_, missiles, [](Row missile) { return missile.owner; });
  column("targets", targets_, missiles, [](Row missile) { return missile.target; });
  column("target_missiles", target_missiles_, missiles,
         [](Row missile) { return number_of(missile.target_missile); });
  column("shots", shots_, missiles,
         [](Row missile) { return static_cast<std::uint32_t>(missile.shot); });
  column("speeds", speeds_, missiles, [](Row missile) { return missile.speed; });
  column("opacities", opacities_, missiles, [](Row missile) { return missile.opacity; });
}

}  // namespace homing::js
