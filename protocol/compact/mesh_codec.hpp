#pragma once

// A level's triangles as they are sent and recorded.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "homing/specs.hpp"

namespace homing {

constexpr std::size_t kMaxMeshTriangles = 2'000'000;
constexpr std::size_t kMaxMeshVertices = 3 * kMaxMeshTriangles;
constexpr std::size_t kMaxPackedMeshBytes = 64 << 20;

/// Rounds vertices to the track grid, welds equal ones, and drops triangles without area and
/// vertices without a triangle. Triangles change their order, but keep their winding. The result is
/// what `unpack_mesh` gives for its `packed`, so that server and client hold the same bits.
///
/// Coordinates must be finite and within kMaxArenaSize of the origin. Null if no triangle is left,
/// an index names no vertex, or the result would be over a limit.
std::shared_ptr<const LevelMesh> pack_mesh(std::span<const glm::vec3> vertices,
                                           std::span<const std::array<std::uint32_t, 3>> triangles);

/// Null if `packed` is malformed or over a limit. Its memory is in proportion to `packed`.
std::shared_ptr<const LevelMesh> unpack_mesh(std::vector<std::uint8_t> packed);

/// Never 0. It tells meshes apart, but is no defence against someone who wants two to collide.
std::uint64_t mesh_hash(std::span<const std::uint8_t> packed);

}  // namespace homing
