#pragma once

// Generated meshes for tests and benchmarks.

#include <functional>
#include <utility>

#include "compact/mesh_codec.hpp"
#include "unit/motion/test_flight.hpp"

namespace homing {

struct RawMesh {
  std::vector<glm::vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;

  void add_triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    vertices.insert(vertices.end(), {a, b, c});
    triangles.push_back({first, first + 1, first + 2});
  }

  void add_quad(glm::vec3 corner, glm::vec3 across, glm::vec3 along) {
    add_triangle(corner, corner + across, corner + across + along);
    add_triangle(corner, corner + across + along, corner + along);
  }

  /// Its faces are wound counter-clockwise as seen from outside.
  void add_box(glm::vec3 low, glm::vec3 size) {
    const glm::mat3 edges(size.x, 0, 0, 0, size.y, 0, 0, 0, size.z);
    for (int axis = 0; axis < 3; ++axis) {
      add_quad(low, edges[(axis + 2) % 3], edges[(axis + 1) % 3]);
      add_quad(low + edges[axis], edges[(axis + 1) % 3], edges[(axis + 2) % 3]);
    }
  }

  [[nodiscard]] std::shared_ptr<const LevelMesh> pack() const {
    return pack_mesh(vertices, triangles);
  }
};

/// A square of edge `size` around the origin, in 2 * cells * cells triangles that face up.
inline RawMesh terrain(float size, std::uint32_t cells,
                       const std::function<float(float, float)>& height_at) {
  RawMesh mesh;
  const auto place = [&](std::uint32_t line) {
    return size * (static_cast<float>(line) / static_cast<float>(cells) - 0.5F);
  };
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      mesh.vertices.emplace_back(place(column), height_at(place(column), place(row)), place(row));
      if (const std::uint32_t at = row * (cells + 1) + column; row < cells && column < cells) {
        mesh.triangles.push_back({at, at + cells + 1, at + 1});
        mesh.triangles.push_back({at + 1, at + cells + 1, at + cells + 2});
      }
    }
  }
  return mesh;
}

/// Hills about 70 m apart, with ever smaller bumps on them. Always between -8 and 8.
inline float hills(float x, float z) {
  double height = 0;
  double tallness = 4;
  double u = x * 0.09;
  double v = z * 0.09;
  for (int octave = 0; octave < 6; ++octave) {
    height += tallness * std::sin(u + octave) * std::cos(v - octave);
    tallness *= 0.42;
    u = std::exchange(v, 1.2 * u + 1.7 * v) * -1.2 + 1.7 * u;
  }
  return static_cast<float>(height);
}

/// Loose triangles of every shape, each up to `largest` across, in a cube of edge `size`.
inline RawMesh scattered_triangles(SeededDraws& draws, float size, int count, float largest) {
  RawMesh mesh;
  for (int i = 0; i < count; ++i) {
    const glm::vec3 a = draws.in_cube(size / 2);
    const glm::vec3 b = a + draws.in_ball(largest / 2);
    const glm::vec3 c = a + draws.in_ball(i % 4 == 0 ? largest / 100 : largest / 2);
    mesh.add_triangle(a, b, c);
  }
  return mesh;
}

}  // namespace homing
