// Any bytes are either refused, or are a mesh that can be packed again and collided with.

#include <cstdint>
#include <cstdlib>

#include "compact/mesh_codec.hpp"
#include "motion/obstacles.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing;

  const auto mesh = unpack_mesh({data, data + size});
  if (!mesh) {
    return 0;
  }
  const auto again = pack_mesh(mesh->vertices, mesh->triangles);
  if (!again || again->triangles.size() != mesh->triangles.size() ||
      mesh->triangles.size() > 4 * size) {
    std::abort();
  }

  const Obstacles obstacles(Level{.mesh = mesh});
  for (const glm::vec3& vertex : mesh->vertices) {
    if (!obstacles.sweep(glm::vec3(1, 2, 3), vertex, 0.01F)) {
      std::abort();
    }
  }
  return 0;
}
