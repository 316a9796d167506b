#pragma once

// A glTF file's description and its arrays of numbers, with every reference checked.

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <cmath>
#include <glm/ext/vector_double4.hpp>
#include <map>
#include <optional>
#include <string_view>

#include "level/meshes.hpp"

namespace homing {

/// Throws MeshError if the file refers to an entry that it lacks.
template <typename Entry>
const Entry& gltf_entry(const std::vector<Entry>& entries, int index, std::string_view kind) {
  if (index < 0 || index >= std::ssize(entries)) {
    throw MeshError(fmt::format("it refers to {} {}, but has {}", kind, index, entries.size()));
  }
  return entries[index];
}

inline bool is_index_below(double number, std::size_t count) {
  return number >= 0 && number < static_cast<double>(count) && number == std::floor(number);
}

/// What glTF calls an accessor: a typed array in a buffer.
struct GltfArray {
  /// `index` must be under `count`. Missing components are 0.
  [[nodiscard]] glm::dvec4 at(std::size_t index) const;

  std::size_t count = 0;
  int components = 1;
  int component_type = 0;
  bool is_normalized = false;
  const char* first = nullptr;  ///< Null if only `sparse` has elements other than 0.
  std::size_t stride = 0;
  std::map<std::size_t, const char*> sparse;
};

class GltfFile {
 public:
  /// Each call throws MeshError. `bytes` and `read` must outlive it.
  GltfFile(std::string_view bytes, std::filesystem::path folder, const MeshFileReader& read);

  /// Only what places triangles: it has no buffers, materials, images or animations.
  [[nodiscard]] const tinygltf::Model& model() const { return model_; }

  /// Reads its buffer, if that is new. `type` is the TINYGLTF_TYPE that it must have.
  const GltfArray& array(int accessor, int type);

 private:
  struct Buffer {
    std::string uri;
    mutable std::optional<std::string> bytes;
  };

  [[nodiscard]] std::string_view buffer(int index) const;
  void locate(GltfArray& array, int view_index, std::size_t offset) const;
  void add_sparse_elements(GltfArray& array, const tinygltf::Accessor& accessor) const;

  std::filesystem::path folder_;
  const MeshFileReader& read_;
  std::string_view binary_chunk_;
  std::vector<Buffer> buffers_;
  tinygltf::Model model_;
  std::map<int, GltfArray> arrays_;
};

}  // namespace homing
