// Any OBJ, glTF or GLB file is either refused with a MeshError, or gives a mesh.

#include <cstdint>
#include <cstdlib>

#include "level/meshes.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The input is also each buffer that it names.
  const auto read = [&](const std::filesystem::path&) { return std::string(data, data + size); };
  for (const char* file : {"level.obj", "level.gltf"}) {
    try {
      if (homing::load_meshes(std::array{homing::MeshSettings{file}}, read)->triangles.empty()) {
        std::abort();
      }
    } catch (const homing::MeshError&) {  // NOLINT(bugprone-empty-catch): a refusal is an answer.
    }
  }
  return 0;
}
