#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <numeric>

#include "compact/mesh_codec.hpp"
#include "level/formats.hpp"
#include "level/gltf_file.hpp"

namespace homing {
namespace {

/// `rotation` is a quaternion, with w last.
glm::dmat4 matrix_of(glm::dvec3 translation, glm::dvec4 rotation, glm::dvec3 scale) {
  glm::dmat4 matrix =
      glm::mat4_cast(glm::normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z)));
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] *= scale[axis];
  }
  matrix[3] = {translation, 1};
  return matrix;
}

glm::dmat4 matrix_of(const tinygltf::Node& node) {
  const auto has = [](const std::vector<double>& numbers, std::size_t size, const char* name) {
    if (!numbers.empty() && numbers.size() != size) {
      throw MeshError(fmt::format("a node's {} must have {} numbers", name, size));
    }
    return !numbers.empty();
  };
  if (has(node.matrix, 16, "matrix")) {
    return glm::make_mat4(node.matrix.data());
  }
  return matrix_of(has(node.translation, 3, "translation") ? glm::make_vec3(node.translation.data())
                                                           : glm::dvec3(0),
                   has(node.rotation, 4, "rotation") ? glm::make_vec4(node.rotation.data())
                                                     : glm::dvec4(0, 0, 0, 1),
                   has(node.scale, 3, "scale") ? glm::make_vec3(node.scale.data()) : glm::dvec3(1));
}

/// Of the file's chosen scene, or else of its first, or else every node without a parent.
std::vector<int> root_nodes(const tinygltf::Model& model) {
  if (!model.scenes.empty()) {
    return gltf_entry(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  }
  std::vector<int> roots(model.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const tinygltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      gltf_entry(model.nodes, child, "node");
      roots[child] = -1;
    }
  }
  std::erase(roots, -1);
  return roots;
}

/// The copies of a node's mesh. There is one, unless EXT_mesh_gpu_instancing lists them.
class Instances {
 public:
  Instances(GltfFile& file, const tinygltf::Node& node) {
    const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
    if (extension == node.extensions.end() || !extension->second.Has("attributes")) {
      return;
    }
    const tinygltf::Value& attributes = extension->second.Get("attributes");
    const auto attribute = [&](const std::string& name, int type) -> const GltfArray* {
      if (!attributes.Has(name)) {
        return nullptr;
      }
      const tinygltf::Value& accessor = attributes.Get(name);
      const GltfArray& array = file.array(accessor.IsInt() ? accessor.GetNumberAsInt() : -1, type);
      if (count_.value_or(array.count) != array.count) {
        throw MeshError("a node's instance attributes differ in length");
      }
      count_ = array.count;
      return &array;
    };
    translations_ = attribute("TRANSLATION", TINYGLTF_TYPE_VEC3);
    rotations_ = attribute("ROTATION", TINYGLTF_TYPE_VEC4);
    scales_ = attribute("SCALE", TINYGLTF_TYPE_VEC3);
  }

  [[nodiscard]] std::size_t size() const { return count_.value_or(1); }

  [[nodiscard]] glm::dmat4 at(std::size_t index) const {
    return matrix_of(translations_ != nullptr ? translations_->at(index) : glm::dvec4(0),
                     rotations_ != nullptr ? rotations_->at(index) : glm::dvec4(0, 0, 0, 1),
                     scales_ != nullptr ? scales_->at(index) : glm::dvec4(1));
  }

 private:
  std::optional<std::size_t> count_;
  const GltfArray* translations_ = nullptr;
  const GltfArray* rotations_ = nullptr;
  const GltfArray* scales_ = nullptr;
};

struct PlacedMesh {
  int mesh;
  std::vector<double> weights;  ///< Of its morph targets, if the node has its own.
  glm::dmat4 matrix;
  Instances instances;
};

std::vector<PlacedMesh> placed_meshes(GltfFile& file) {
  const tinygltf::Model& model = file.model();
  std::vector<std::pair<int, glm::dmat4>> waiting;  // A node, and its parent's matrix.
  for (const int root : root_nodes(model)) {
    waiting.emplace_back(root, glm::dmat4(1));
  }

  std::vector<PlacedMesh> placed;
  std::vector<bool> was_seen(model.nodes.size());
  while (!waiting.empty()) {
    const auto [index, parent] = waiting.back();
    waiting.pop_back();
    const tinygltf::Node& node = gltf_entry(model.nodes, index, "node");
    if (was_seen[index]) {
      throw MeshError(fmt::format("node {} is in a cycle, or has two parents", index));
    }
    was_seen[index] = true;

    const glm::dmat4 matrix = parent * matrix_of(node);
    if (node.mesh >= 0) {
      placed.push_back({node.mesh, node.weights, matrix, Instances(file, node)});
    }
    for (const int child : node.children) {
      waiting.emplace_back(child, matrix);
    }
  }
  return placed;
}

/// 0 for points and lines.
std::size_t triangles_in(const tinygltf::Model& model, const tinygltf::Primitive& primitive) {
  const auto positions = primitive.attributes.find("POSITION");
  if (positions == primitive.attributes.end()) {
    return 0;
  }
  const int order = primitive.indices >= 0 ? primitive.indices : positions->second;
  const std::size_t corners = gltf_entry(model.accessors, order, "accessor").count;
  switch (primitive.mode) {
    case TINYGLTF_MODE_TRIANGLES:
      return corners / 3;
    case TINYGLTF_MODE_TRIANGLE_STRIP:
    case TINYGLTF_MODE_TRIANGLE_FAN:
      return std::max<std::size_t>(corners, 2) - 2;
    default:
      return 0;
  }
}

std::array<std::size_t, 3> corners_of_triangle(std::size_t number, int mode) {
  switch (mode) {
    case TINYGLTF_MODE_TRIANGLE_STRIP:
      return {number, number + 1 + number % 2, number + 2 - number % 2};
    case TINYGLTF_MODE_TRIANGLE_FAN:
      return {0, number + 1, number + 2};
    default:
      return {3 * number, 3 * number + 1, 3 * number + 2};
  }
}

/// The morph targets that move a primitive's vertices, each with its weight.
std::vector<std::pair<const GltfArray*, double>> morphs_of(GltfFile& file,
                                                           const tinygltf::Primitive& primitive,
                                                           std::span<const double> weights,
                                                           std::size_t vertices) {
  std::vector<std::pair<const GltfArray*, double>> morphs;
  for (std::size_t index = 0; index < std::min(weights.size(), primitive.targets.size()); ++index) {
    const auto offsets = primitive.targets[index].find("POSITION");
    if (weights[index] != 0 && offsets != primitive.targets[index].end()) {
      morphs.emplace_back(&file.array(offsets->second, TINYGLTF_TYPE_VEC3), weights[index]);
      if (morphs.back().first->count != vertices) {
        throw MeshError("a morph target and its mesh differ in length");
      }
    }
  }
  return morphs;
}

void add_primitive(GltfFile& file, const tinygltf::Primitive& primitive,
                   std::span<const double> weights, LooseTriangles& triangles) {
  const std::size_t count = triangles_in(file.model(), primitive);
  if (count == 0) {
    return;
  }
  const GltfArray& positions = file.array(primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3);
  const GltfArray* indices =
      primitive.indices >= 0 ? &file.array(primitive.indices, TINYGLTF_TYPE_SCALAR) : nullptr;
  const auto morphs = morphs_of(file, primitive, weights, positions.count);
  const auto position_of = [&](std::size_t corner) {
    const double index = indices != nullptr ? indices->at(corner).x : static_cast<double>(corner);
    if (!is_index_below(index, positions.count)) {
      throw MeshError(
          fmt::format("a triangle names vertex {}, but there are only {}", index, positions.count));
    }
    const auto vertex = static_cast<std::size_t>(index);
    glm::dvec4 position = positions.at(vertex);
    for (const auto& [offsets, weight] : morphs) {
      position += weight * offsets->at(vertex);
    }
    return glm::vec3(position);
  };

  for (std::size_t number = 0; number < count; ++number) {
    const auto [a, b, c] = corners_of_triangle(number, primitive.mode);
    triangles.push_back({position_of(a), position_of(b), position_of(c)});
  }
}

/// Before any triangle is made, since a small file can ask for billions.
std::size_t count_triangles(const tinygltf::Model& model, std::span<const PlacedMesh> placed) {
  const auto capped = [](std::size_t count) { return std::min(count, kMaxMeshTriangles + 1); };
  std::vector<std::size_t> by_mesh;
  for (const tinygltf::Mesh& mesh : model.meshes) {
    std::size_t& count = by_mesh.emplace_back(0);
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      count = capped(count + capped(triangles_in(model, primitive)));
    }
  }

  std::size_t total = 0;
  for (const PlacedMesh& one : placed) {
    total += gltf_entry(by_mesh, one.mesh, "mesh") * capped(one.instances.size());
    limit_triangles(total);
  }
  return total;
}

void add_instance(const LooseTriangles& mesh, const glm::dmat4& matrix, LooseTriangles& triangles) {
  const auto moved = [&matrix](glm::vec3 corner) {
    return glm::vec3(matrix * glm::dvec4(corner, 1));
  };
  const bool mirrors = glm::determinant(glm::dmat3(matrix)) < 0;
  for (const auto& [a, b, c] : mesh) {
    triangles.push_back({moved(a), moved(mirrors ? c : b), moved(mirrors ? b : c)});
  }
}

}  // namespace

LooseTriangles read_gltf(std::string_view file, const std::filesystem::path& folder,
                         const MeshFileReader& read) {
  GltfFile gltf(file, folder, read);
  const std::vector<PlacedMesh> placed = placed_meshes(gltf);
  LooseTriangles triangles;
  triangles.reserve(count_triangles(gltf.model(), placed));

  std::map<std::pair<int, std::vector<double>>, LooseTriangles> by_mesh;
  for (const PlacedMesh& one : placed) {
    if (one.instances.size() == 0) {
      continue;
    }
    const auto [mesh, is_new] = by_mesh.try_emplace({one.mesh, one.weights});
    if (is_new) {
      const tinygltf::Mesh& described = gltf.model().meshes[one.mesh];
      for (const tinygltf::Primitive& primitive : described.primitives) {
        add_primitive(gltf, primitive, one.weights.empty() ? described.weights : one.weights,
                      mesh->second);
      }
    }
    for (std::size_t index = 0; index < one.instances.size() && !mesh->second.empty(); ++index) {
      add_instance(mesh->second, one.matrix * one.instances.at(index), triangles);
    }
  }
  return triangles;
}

}  // namespace homing
