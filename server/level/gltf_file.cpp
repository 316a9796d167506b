#include "level/gltf_file.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>

#include "settings/text.hpp"

namespace homing {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxQuotedGltfBytes = 200;

/// glTF is little-endian, as is every machine that the server runs on.
template <typename T>
T value_at(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// 0 for a type that glTF lacks.
std::size_t component_bytes(int type) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return 1;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return 2;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return 4;
    default:
      return 0;
  }
}

double component_at(const char* bytes, int type, bool is_normalized) {
  const auto whole = [is_normalized]<typename T>(T value) {
    const auto number = static_cast<double>(value);
    return is_normalized ? std::max(number / std::numeric_limits<T>::max(), -1.0) : number;
  };
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return whole(value_at<std::int8_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return whole(value_at<std::uint8_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return whole(value_at<std::int16_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return whole(value_at<std::uint16_t>(bytes));
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return whole(value_at<std::uint32_t>(bytes));
    default:
      return value_at<float>(bytes);
  }
}

/// Takes the next chunk off a .glb: its size, its type, and then its bytes.
std::string_view take_chunk(std::string_view& rest) {
  constexpr std::size_t kHeaderBytes = 8;
  if (rest.size() < kHeaderBytes ||
      value_at<std::uint32_t>(rest.data()) > rest.size() - kHeaderBytes) {
    throw MeshError("it is cut short");
  }
  const std::string_view chunk = rest.substr(kHeaderBytes, value_at<std::uint32_t>(rest.data()));
  rest.remove_prefix(kHeaderBytes + chunk.size());
  return chunk;
}

/// The JSON, and the binary chunk if it is a .glb that has one.
std::pair<std::string_view, std::string_view> split_chunks(std::string_view file) {
  constexpr std::size_t kHeaderBytes = 12;
  if (!file.starts_with("glTF") || file.size() < kHeaderBytes) {
    return {file, {}};
  }
  if (const auto version = value_at<std::uint32_t>(file.data() + 4); version != 2) {
    throw MeshError(fmt::format("it is glTF {}, and only glTF 2 can be read", version));
  }
  file.remove_prefix(kHeaderBytes);
  const std::string_view json = take_chunk(file);
  const bool has_binary = file.size() >= 8 && file.substr(4, 3) == "BIN";
  return {json, has_binary ? take_chunk(file) : std::string_view()};
}

/// Those that we read, and those that change only how a model looks.
bool can_do_with(std::string_view extension) {
  constexpr std::array<std::string_view, 12> kParts{"KHR_mesh_quantization",
                                                    "EXT_mesh_gpu_instancing",
                                                    "_materials_",
                                                    "_texture_",
                                                    "_lights_",
                                                    "_techniques_",
                                                    "_technique_",
                                                    "_animation_",
                                                    "_audio",
                                                    "_xmp",
                                                    "_packing_",
                                                    "KHR_node_visibility"};
  return std::ranges::any_of(
      kParts, [&](std::string_view part) { return extension.find(part) != std::string::npos; });
}

void check_readable(Json& document) {
  Json& version = document["asset"]["version"];
  if (!version.is_string() || !version.get<std::string>().starts_with('2')) {
    throw MeshError("only glTF 2 can be read, and its asset.version is not that");
  }

  // Some files keep their data in an extension without saying that they require it.
  const bool lacks_data = std::ranges::any_of(document["accessors"], [](const Json& accessor) {
    return !accessor.contains("bufferView") && !accessor.contains("sparse");
  });
  const auto is_compression = [](const std::string& name) { return name.ends_with("compression"); };
  Json& required = document["extensionsRequired"];
  for (const Json& used : document["extensionsUsed"]) {
    if (lacks_data && is_compression(used)) {
      required.push_back(used);
    }
  }
  for (const Json& extension : required) {
    if (const auto name = extension.get<std::string>(); !can_do_with(name)) {
      throw MeshError(fmt::format(
          "it requires the extension {}, which cannot be read. Export it without {}",
          quote_text(name, kMaxQuotedGltfBytes), is_compression(name) ? "compression" : "that"));
    }
  }
}

/// Writing JSON and tinygltf both recurse, so the depth needs a limit.
void drop_extras(Json& json, int depth_left) {
  if (depth_left == 0) {
    throw MeshError("its JSON is nested too deeply");
  }
  if (json.is_object()) {
    json.erase("extras");
  }
  if (json.is_structured()) {
    for (Json& inner : json) {
      drop_extras(inner, depth_left - 1);
    }
  }
}

/// tinygltf is shown nothing else, so it opens no file, and no material or image can fail it.
tinygltf::Model parse_geometry(Json& document) {
  Json geometry;
  for (const char* key :
       {"asset", "scene", "scenes", "nodes", "meshes", "accessors", "bufferViews"}) {
    geometry[key] = std::move(document[key]);
  }
  drop_extras(geometry, 64);

  const std::string text = geometry.dump();
  tinygltf::Model model;
  std::string error;
  std::string warning;
  if (!tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(), text.size(),
                                                "")) {
    throw MeshError("it is not valid glTF: " + quote_text(trim_blanks(error), kMaxQuotedGltfBytes));
  }
  return model;
}

std::string decode_data_uri(std::string_view uri) {
  constexpr std::string_view kMarker = ";base64,";
  const std::size_t marker = uri.find(kMarker);
  // tinygltf knows only a few media types, and exporters use others.
  std::string known = "data:application/octet-stream";
  known += uri.substr(std::min(marker, uri.size()));

  std::vector<unsigned char> bytes;
  std::string media_type;
  if (!tinygltf::DecodeDataURI(&bytes, media_type, known, 0, false)) {
    throw MeshError("it is not base64");
  }
  return {bytes.begin(), bytes.end()};
}

std::string path_in_uri(std::string_view uri) {
  if (uri.find("://") != std::string_view::npos) {
    throw MeshError("only files can be read. Export it as .glb, which holds its buffer");
  }
  std::string path;
  for (; !uri.empty(); uri.remove_prefix(1)) {
    std::uint8_t byte = 0;
    const bool is_escape =
        uri[0] == '%' && uri.size() >= 3 &&
        std::from_chars(uri.data() + 1, uri.data() + 3, byte, 16).ptr == uri.data() + 3;
    path += is_escape ? static_cast<char>(byte) : uri[0] == '\\' ? '/' : uri[0];
    uri.remove_prefix(is_escape ? 2 : 0);
  }
  return path;
}

}  // namespace

glm::dvec4 GltfArray::at(std::size_t index) const {
  const auto replaced = sparse.find(index);
  const char* element = replaced != sparse.end() ? replaced->second
                        : first != nullptr       ? first + index * stride
                                                 : nullptr;
  glm::dvec4 value(0);
  for (int part = 0; part < components && element != nullptr; ++part) {
    value[part] = component_at(element + part * component_bytes(component_type), component_type,
                               is_normalized);
  }
  return value;
}

GltfFile::GltfFile(std::string_view bytes, std::filesystem::path folder, const MeshFileReader& read)
    : folder_(std::move(folder)), read_(read) {
  std::string_view json;
  std::tie(json, binary_chunk_) = split_chunks(bytes);
  if (json.starts_with("\xFF\xFE") || json.starts_with("\xFE\xFF")) {
    throw MeshError("it is UTF-16. Save it as UTF-8");
  }
  try {
    Json document = Json::parse(json);
    check_readable(document);
    for (const Json& entry : document["buffers"]) {
      buffers_.push_back({entry.value("uri", "")});
    }
    model_ = parse_geometry(document);
  } catch (const Json::exception& error) {
    const std::string_view said = error.what();
    throw MeshError("it is not valid glTF: " +
                    quote_text(said.substr(said.find("] ") + 2), kMaxQuotedGltfBytes));
  }
}

// Read when first needed: a buffer may hold only animations, or be the stand-in of a compressed
// one.
std::string_view GltfFile::buffer(int index) const {
  const auto& [uri, bytes] = gltf_entry(buffers_, index, "buffer");
  if (uri.empty()) {
    return index == 0 ? binary_chunk_ : std::string_view();
  }
  if (!bytes) {
    const bool is_embedded = uri.starts_with("data:");
    try {
      bytes = is_embedded ? decode_data_uri(uri) : read_(folder_ / path_in_uri(uri));
    } catch (const MeshError& error) {
      throw MeshError(
          fmt::format("its buffer {}: {}",
                      is_embedded ? std::to_string(index) : quote_text(uri, kMaxQuotedGltfBytes),
                      error.what()));
    }
  }
  return *bytes;
}

void GltfFile::locate(GltfArray& array, int view_index, std::size_t offset) const {
  const tinygltf::BufferView& view = gltf_entry(model_.bufferViews, view_index, "buffer view");
  const std::string_view bytes = buffer(view.buffer);
  if (view.byteOffset > bytes.size() || view.byteLength > bytes.size() - view.byteOffset) {
    throw MeshError(fmt::format("buffer view {} runs past the {} bytes of buffer {}", view_index,
                                bytes.size(), view.buffer));
  }

  const std::size_t element_bytes = array.components * component_bytes(array.component_type);
  if (element_bytes == 0) {
    throw MeshError(fmt::format("there is no component type {}", array.component_type));
  }
  array.stride = view.byteStride != 0 ? view.byteStride : element_bytes;
  const std::size_t spare = view.byteLength - std::min(offset, view.byteLength);
  const std::size_t held = spare < element_bytes ? 0 : (spare - element_bytes) / array.stride + 1;
  if (array.count > held) {
    throw MeshError(fmt::format("an accessor has {} elements, but buffer view {} holds only {}",
                                array.count, view_index, held));
  }
  array.first = bytes.data() + view.byteOffset + (view.byteLength - spare);
}

void GltfFile::add_sparse_elements(GltfArray& array, const tinygltf::Accessor& accessor) const {
  const auto& sparse = accessor.sparse;
  GltfArray places{.count = static_cast<std::size_t>(sparse.count),
                   .component_type = sparse.indices.componentType};
  GltfArray values{.count = places.count,
                   .components = array.components,
                   .component_type = array.component_type};
  locate(places, sparse.indices.bufferView, sparse.indices.byteOffset);
  locate(values, sparse.values.bufferView, sparse.values.byteOffset);

  for (std::size_t index = 0; index < places.count; ++index) {
    const double place = places.at(index).x;
    if (!is_index_below(place, array.count)) {
      throw MeshError(
          fmt::format("a sparse accessor replaces element {} of {}", place, array.count));
    }
    array.sparse[static_cast<std::size_t>(place)] = values.first + index * values.stride;
  }
}

const GltfArray& GltfFile::array(int accessor, int type) {
  const tinygltf::Accessor& described = gltf_entry(model_.accessors, accessor, "accessor");
  if (described.type != type) {
    throw MeshError(fmt::format("accessor {} has the wrong type for its use", accessor));
  }
  if (const auto known = arrays_.find(accessor); known != arrays_.end()) {
    return known->second;
  }

  GltfArray made{.count = described.count,
                 .components = tinygltf::GetNumComponentsInType(type),
                 .component_type = described.componentType,
                 .is_normalized = described.normalized};
  if (described.bufferView >= 0) {
    locate(made, described.bufferView, described.byteOffset);
  } else if (!described.sparse.isSparse) {
    throw MeshError(fmt::format("accessor {} has no data", accessor));
  }
  if (described.sparse.isSparse) {
    add_sparse_elements(made, described);
  }
  return arrays_[accessor] = std::move(made);
}

}  // namespace homing
