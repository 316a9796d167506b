#include "level/meshes.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "compact/mesh_codec.hpp"
#include "level/formats.hpp"
#include "settings/text.hpp"
#include "world/track.hpp"

namespace homing {
namespace {

LooseTriangles read_by_extension(const std::filesystem::path& path, const MeshFileReader& read) {
  const std::string extension = ascii_lower(path.extension().string());
  if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
    throw MeshError("only .glb, .gltf and .obj files can be read. Export it as one of those");
  }
  LooseTriangles triangles =
      extension == ".obj" ? read_obj(read(path)) : read_gltf(read(path), path.parent_path(), read);
  if (triangles.empty()) {
    throw MeshError("it has no triangles");
  }
  return triangles;
}

void place_corners(const LooseTriangles& triangles, const MeshSettings& mesh,
                   std::vector<glm::vec3>& corners) {
  // Files are right-handed, and the world is left-handed.
  const glm::dvec3 scale = glm::dvec3(mesh.scale) * glm::dvec3(-1, 1, 1);
  const glm::dmat3 rotation = glm::mat3_cast(glm::normalize(glm::dquat(mesh.rotation)));
  const bool mirrors = scale.x * scale.y * scale.z < 0;

  for (const auto& [a, b, c] : triangles) {
    for (const glm::vec3& corner : {a, mirrors ? c : b, mirrors ? b : c}) {
      const glm::dvec3 placed = rotation * (scale * glm::dvec3(corner)) + glm::dvec3(mesh.position);
      if (glm::any(glm::isnan(corner)) || glm::any(glm::isinf(corner))) {
        throw MeshError("a vertex is infinite, or not a number");
      }
      if (glm::any(glm::greaterThan(glm::abs(placed), glm::dvec3(kMaxArenaSize)))) {
        throw MeshError(fmt::format(
            "a vertex comes to [{:.0f}, {:.0f}, {:.0f}], and may be at most {} m from the origin "
            "along each axis. If the file is not in metres, set its scale",
            placed.x, placed.y, placed.z, kMaxArenaSize));
      }
      corners.emplace_back(placed);
    }
  }
}

std::shared_ptr<const LevelMesh> pack_corners(std::span<const glm::vec3> corners) {
  std::vector<std::array<std::uint32_t, 3>> triangles;
  triangles.reserve(corners.size() / 3);
  for (std::uint32_t first = 0; first < corners.size(); first += 3) {
    triangles.push_back({first, first + 1, first + 2});
  }
  std::shared_ptr<const LevelMesh> mesh = pack_mesh(corners, triangles);
  if (!mesh) {
    throw MeshError("meshes: every triangle is too small or too thin to keep. Check their scale");
  }
  return mesh;
}

}  // namespace

void limit_triangles(std::size_t count) {
  if (count > kMaxMeshTriangles) {
    throw MeshError(fmt::format("it takes the level past {} triangles, counting every instance",
                                kMaxMeshTriangles));
  }
}

std::string read_mesh_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) {
    throw MeshError("it cannot be read: " + error.message());
  }
  if (size > kMaxMeshFileBytes) {
    throw MeshError(fmt::format("it is over {} MiB", kMaxMeshFileBytes >> 20));
  }

  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw MeshError("it cannot be read: " + std::generic_category().message(errno));
  }
  std::string bytes(size, '\0');
  if (!file.read(bytes.data(), std::ssize(bytes))) {
    throw MeshError("it cannot be read to its end");
  }
  if (bytes.starts_with("version https://git-lfs")) {
    throw MeshError("it is only a Git LFS pointer. Run git lfs pull");
  }
  return bytes;
}

std::shared_ptr<const LevelMesh> load_meshes(std::span<const MeshSettings> meshes,
                                             const MeshFileReader& read) {
  std::map<std::string, LooseTriangles> by_file;
  std::vector<glm::vec3> corners;
  for (std::size_t index = 0; index < meshes.size(); ++index) {
    const MeshSettings& mesh = meshes[index];
    try {
      LooseTriangles& triangles = by_file[mesh.file];
      if (triangles.empty()) {
        triangles = read_by_extension(mesh.file, read);
      }
      limit_triangles(corners.size() / 3 + triangles.size());
      place_corners(triangles, mesh, corners);
    } catch (const MeshError& error) {
      throw MeshError(fmt::format("meshes[{}]: {}: {}", index, mesh.file, error.what()));
    }
  }
  by_file.clear();
  return meshes.empty() ? nullptr : pack_corners(corners);
}

}  // namespace homing
