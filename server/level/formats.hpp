#pragma once

// The readers of each format. They give triangles in the file's own axes, and throw MeshError.

#include <array>
#include <glm/ext/vector_float3.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "level/meshes.hpp"

namespace homing {

/// Corners are not shared, since packing welds them.
using LooseTriangles = std::vector<std::array<glm::vec3, 3>>;

/// Throws if that is more than a level may have.
void limit_triangles(std::size_t count);

LooseTriangles read_obj(std::string text);

/// Either .gltf or .glb. Its buffers' paths start at `folder`.
LooseTriangles read_gltf(std::string_view file, const std::filesystem::path& folder,
                         const MeshFileReader& read);

}  // namespace homing
