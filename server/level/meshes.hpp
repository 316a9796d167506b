#pragma once

// From the files that `[[meshes]]` name to a level's one mesh.

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "settings/settings.hpp"

namespace homing {

constexpr std::size_t kMaxMeshFileBytes = 512 << 20;

/// Names the cause, for the level's author.
class MeshError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws MeshError unless it is a regular file within the limit.
std::string read_mesh_file(const std::filesystem::path& path);

/// Is asked for each mesh file, and for each buffer that one needs.
using MeshFileReader = std::function<std::string(const std::filesystem::path&)>;

/// Null if the list is empty. Throws MeshError. A large level takes seconds.
std::shared_ptr<const LevelMesh> load_meshes(std::span<const MeshSettings> meshes,
                                             const MeshFileReader& read = read_mesh_file);

}  // namespace homing
