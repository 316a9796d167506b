#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <set>

#include "level/meshes.hpp"
#include "settings/field.hpp"
#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

using testing::IsSubstring;
using Files = std::map<std::string, std::string>;
using Points = std::set<std::array<float, 3>>;

std::shared_ptr<const LevelMesh> load(const std::vector<MeshSettings>& meshes, const Files& files) {
  return load_meshes(meshes, [&](const std::filesystem::path& path) {
    return files.contains(path) ? files.at(path) : throw MeshError("no such file");
  });
}

LevelMesh obj(const std::string& text) {
  return *load({{"a.obj"}}, {{"a.obj", text}});
}

template <typename Load>
std::string refusal_of(const Load& attempt) {
  try {
    attempt();
  } catch (const MeshError& error) {
    return error.what();
  }
  return "accepted";
}

Points points_of(const LevelMesh& mesh) {
  Points points;
  for (const glm::vec3& vertex : mesh.vertices) {
    points.insert({vertex.x, vertex.y, vertex.z});
  }
  return points;
}

/// Each as long as its triangle's area.
std::vector<glm::vec3> normals_of(const LevelMesh& mesh) {
  std::vector<glm::vec3> normals;
  normals.reserve(mesh.triangles.size());
  const std::vector<glm::vec3>& at = mesh.vertices;
  for (const auto& [a, b, c] : mesh.triangles) {
    normals.push_back(glm::cross(at[b] - at[a], at[c] - at[a]) / 2.0F);
  }
  return normals;
}

float area_of(const LevelMesh& mesh) {
  float area = 0;
  for (const glm::vec3& normal : normals_of(mesh)) {
    area += glm::length(normal);
  }
  return area;
}

const std::string kObjCorners = "v 0 0 0\nv 1 0 0\nv 0 2 0\n";
const std::string kObjTriangle = kObjCorners + "f 1 2 3\n";

TEST(Meshes, AreMirroredThenScaledTurnedAndMovedAndKeepTheirFronts) {
  EXPECT_EQ(points_of(obj(kObjTriangle)), (Points{{0, 0, 0}, {-1, 0, 0}, {0, 2, 0}}));
  EXPECT_EQ(normals_of(obj(kObjTriangle)), std::vector{glm::vec3(0, 0, 1)});

  const MeshSettings placed{
      "A.OBJ", {10, 0, 0}, field::rotation_from_degrees({0, 90, 0}), {2, 3, 1}};
  EXPECT_EQ(points_of(*load({placed}, {{"A.OBJ", kObjTriangle}})),
            (Points{{10, 0, 0}, {10, 0, 2}, {10, 6, 0}}));
}

TEST(Meshes, AFileThatIsPlacedTwiceIsReadOnce) {
  int reads = 0;
  const auto mesh =
      load_meshes(std::vector<MeshSettings>{{"a.obj"}, {"a.obj", {5, 0, 0}}},
                  [&](const std::filesystem::path&) { return ++reads, kObjTriangle; });
  EXPECT_EQ(mesh->triangles.size(), 2U);
  EXPECT_EQ(reads, 1);
}

TEST(Meshes, FilesThatCannotBeUsedAreRefusedWithTheCause) {
  const auto refusal = [](const MeshSettings& mesh) {
    return refusal_of([&] { load_meshes(std::vector{mesh}); });
  };
  const ScratchFile small("small.obj", kObjTriangle);
  const ScratchFile pointer("lfs.glb", "version https://git-lfs.example/spec/v1\n");
  const ScratchFile huge("huge.glb", "");
  std::filesystem::resize_file(huge.path(), kMaxMeshFileBytes + 1);

  EXPECT_PRED_FORMAT2(IsSubstring, "meshes[0]: city.fbx: only .glb", refusal({"city.fbx"}));
  EXPECT_PRED_FORMAT2(IsSubstring, "No such file", refusal({small.path() + ".obj"}));
  EXPECT_PRED_FORMAT2(IsSubstring, "Git LFS", refusal({pointer.path()}));
  EXPECT_PRED_FORMAT2(IsSubstring, "over 512 MiB", refusal({huge.path()}));
  EXPECT_PRED_FORMAT2(IsSubstring, "set its scale",
                      refusal({.file = small.path(), .scale = glm::vec3(1e4F)}));
  EXPECT_PRED_FORMAT2(IsSubstring, "too small",
                      refusal({.file = small.path(), .scale = glm::vec3(1e-5F)}));
}

TEST(Obj, IsTheSameHoweverItIsWritten) {
  for (const std::string& text : std::vector<std::string>{
           "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf 1 2 3",
           "v 0 0 0\rv 1 0 0\rv 0 2 0\rf 1 2 3\r",
           "# C:\\levels\\\nv  0\t0 0 1 0 0\n v +1. -0 .0 # red\nv 0 0.2E+1 0\nf 1 2 3 # one\n",
           kObjCorners + "f -3/1/1 -2//1 \\\r\n -1/1\nv 9 9 9\nl 1 4\np 4\nf 1 2\n",
           "mtllib gone.mtl\nusemtl gone\ng\no a\ns off\nf 1 2 3\n" + kObjCorners}) {
    EXPECT_EQ(obj(text).hash, obj(kObjTriangle).hash) << text;
  }
}

TEST(Obj, MistakesAreNamed) {
  for (const auto& [text, part] : std::initializer_list<std::pair<std::string, const char*>>{
           {kObjCorners, "it has no triangles"},
           {kObjCorners + "f 1 2 4", "names vertex 4, but there are only 3"},
           {kObjCorners + "f -1 -2 -4", "names vertex -4"},
           {kObjCorners + "f 0 1 2", "line 4: a face needs vertex numbers"},
           {"v 0 nan 0\n" + kObjTriangle, "line 1: a vertex needs three finite numbers"},
           {"v 1,5 0 0\n" + kObjTriangle, R"(not "1,5")"},
           {"v 1 2\n" + kObjTriangle, "three finite numbers"},
           {"v 1e99 0 0\n" + kObjTriangle, "infinite"},
           {kObjTriangle + "surf 0 1 0 1 1 2 3", "NURBS"},
           {std::string("\xFF\xFEv\0", 4), "UTF-16"}}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, refusal_of([&text = text] { obj(text); }));
  }
}

std::string face_through(const std::vector<glm::ivec2>& ring, int axis, std::size_t first) {
  std::string vertices;
  std::string face = "f";
  for (std::size_t index = 0; index < ring.size(); ++index) {
    const glm::ivec2 flat = ring[(first + index) % ring.size()];
    const std::array point{flat.x, flat.y, 7, flat.x, flat.y};
    vertices += "v " + std::to_string(point[axis]) + " " + std::to_string(point[axis + 1]) + " " +
                std::to_string(point[axis + 2]) + "\n";
    face += " " + std::to_string(index + 1);
  }
  return vertices + face;
}

TEST(Obj, ConcaveFacesAreCoveredExactlyFromAnyFirstCorner) {
  const std::vector<std::pair<std::vector<glm::ivec2>, float>> shapes{
      {{{0, 0}, {1, 9}, {0, 8}, {-1, 9}}, 8},  // Its short diagonal is outside.
      {{{0, 0}, {2, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}, {0, 4}, {0, 2}}, 12},
      {{{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}}, 32}};
  for (const auto& [ring, area] : shapes) {
    for (std::size_t first = 0; first < ring.size(); ++first) {
      EXPECT_EQ(area_of(obj(face_through(ring, 0, first))), area) << "from corner " << first;
    }
  }
}

TEST(Obj, AnySkylineIsCoveredExactly) {
  EXPECT_TRUE(rc::check([] {
    const auto below = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
    const int width = 1 + below(20);
    std::vector<glm::ivec2> ring{{width, 0}, {0, 0}};
    int area = 0;
    for (int x = 0; x < width; ++x) {
      const int height = 1 + below(4);
      ring.insert(ring.end(), {{x, height}, {x + 1, height}});
      area += height;
    }
    if (below(2) == 0) {
      std::ranges::reverse(ring);
    }
    RC_ASSERT(area_of(obj(face_through(ring, below(3), below(50)))) == static_cast<float>(area));
  }));
}

template <typename T>
std::string bytes_of(std::initializer_list<T> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(T)};
}

/// A square of 1 m, whose corners are in the order of a strip. `changes` replace its top-level
/// keys. Buffer view 1 holds `more`.
struct Gltf {
  Files changes;
  std::string more = "none";

  [[nodiscard]] std::string buffer() const {
    return bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}) + more;
  }

  [[nodiscard]] std::string json() const {
    Files keys = changes;
    keys.insert(
        {{"asset", R"({"version": "2.0"})"},
         {"nodes", R"([{"mesh": 0}])"},
         {"meshes", R"([{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}])"},
         {"accessors", "[" + kCorners + "]"},
         {"bufferViews", R"([{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48,
                              "byteLength": )" +
                             std::to_string(more.size()) + "}]"},
         {"buffers", R"([{"uri": "a+b%20c.bin"}])"}});
    std::string text;
    for (const auto& [key, value] : keys) {
      text.append(text.empty() ? "{\"" : ",\r\n\"").append(key).append("\": ").append(value);
    }
    return text + "}";
  }

  [[nodiscard]] LevelMesh mesh() const {
    return *load({{"in/a.gltf"}}, {{"in/a.gltf", json()}, {"in/a+b c.bin", buffer()}});
  }

  static inline const std::string kCorners =
      R"({"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"})";
};

const Points kSquare{{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {-1, 1, 0}};

template <typename Index>
Gltf indexed(int mode, int component_type, std::initializer_list<Index> indices) {
  return {
      {{"meshes", R"([{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": )" +
                      std::to_string(mode) + "}]}]"},
       {"accessors", "[" + Gltf::kCorners + R"(, {"bufferView": 1, "type": "SCALAR", "count": )" +
                         std::to_string(indices.size()) + R"(, "componentType": )" +
                         std::to_string(component_type) + "}]"}},
      bytes_of(indices)};
}

TEST(Gltf, StripsFansListsAndEveryIndexTypeGiveTheSameSquare) {
  for (const Gltf& file : {Gltf{}, indexed<std::uint8_t>(4, 5121, {0, 1, 2, 2, 1, 3}),
                           indexed<std::uint16_t>(5, 5123, {0, 1, 2, 3, 3}),
                           indexed<std::uint32_t>(6, 5125, {1, 3, 2, 0})}) {
    EXPECT_EQ(points_of(file.mesh()), kSquare);
    EXPECT_EQ(normals_of(file.mesh()), std::vector(2, glm::vec3(0, 0, 0.5F)));
  }
}

TEST(Gltf, BuffersMayBeEmbeddedOrInAGlb) {
  const std::string json = Gltf{{{"buffers", R"([{"byteLength": 52}])"}}}.json();
  const std::string buffer = Gltf{}.buffer();
  const auto size = [](std::size_t bytes) { return bytes_of({static_cast<std::uint32_t>(bytes)}); };
  const std::string glb = "glTF" + size(2) + size(28 + json.size() + buffer.size()) +
                          size(json.size()) + "JSON" + json + size(buffer.size()) + "BIN" + '\0' +
                          buffer;
  EXPECT_EQ(points_of(*load({{"a.GLB"}}, {{"a.GLB", glb}})), kSquare);
  EXPECT_PRED_FORMAT2(IsSubstring, "cut short", refusal_of([&] {
                        load({{"a.glb"}}, {{"a.glb", glb.substr(0, glb.size() - 1)}});
                      }));

  const Gltf embedded{
      {{"buffers", R"([{"uri": "data:application/x-any;base64,)"
                   "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAA"
                   R"("}])"}}};
  EXPECT_EQ(points_of(*load({{"a.gltf"}}, {{"a.gltf", "\xEF\xBB\xBF" + embedded.json()}})),
            kSquare);
}

TEST(Gltf, NodesOfTheChosenSceneCarryTheirChildren) {
  const Gltf file{{{"scene", "1"}, {"scenes", R"([{"nodes": [2]}, {"nodes": [0]}])"}, {"nodes", R"([
      {"children": [1], "translation": [0, 0, 5], "rotation": [0, 0, 0.7071068, 0.7071068],
       "scale": [2, 3, 1]},
      {"mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]},
      {"mesh": 0}])"}}};
  EXPECT_EQ(points_of(file.mesh()), (Points{{0, 20, 5}, {0, 18, 5}, {3, 20, 5}, {3, 18, 5}}));
  EXPECT_EQ(normals_of(file.mesh()), std::vector(2, glm::vec3(0, 0, 3)));
}

TEST(Gltf, InstancesAreCopies) {
  const Gltf file{{{"nodes", R"([{"mesh": 0}, {"mesh": 0, "scale": [1, 1, 2], "extensions":
                       {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}}])"},
                   {"accessors", "[" + Gltf::kCorners + R"(,
                       {"bufferView": 1, "componentType": 5126, "count": 2, "type": "VEC3"}])"}},
                  bytes_of<float>({0, 0, 3, 0, 0, 4})};
  Points expected;
  for (const auto& [x, y, z] : kSquare) {
    expected.insert({{x, y, 0}, {x, y, 6}, {x, y, 8}});
  }
  EXPECT_EQ(points_of(file.mesh()), expected);
}

TEST(Gltf, MorphTargetsApplyAtTheWeightsOfTheNodeOrElseOfTheMesh) {
  const Gltf file{{{"nodes", R"([{"mesh": 0}, {"mesh": 0, "weights": [0, 1]}])"},
                   {"meshes", R"([{"weights": [1, 0.5], "primitives": [{"mode": 5,
                       "attributes": {"POSITION": 0}, "targets": [{}, {"POSITION": 1}]}]}])"},
                   {"accessors", "[" + Gltf::kCorners + R"(,
                       {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC3"}])"}},
                  bytes_of<float>({0, 0, 4, 0, 0, 4, 0, 0, 4, 0, 0, 4})};
  Points expected;
  for (const auto& [x, y, z] : kSquare) {
    expected.insert({{x, y, 2}, {x, y, 4}});
  }
  EXPECT_EQ(points_of(file.mesh()), expected);
}

TEST(Gltf, PositionsMayBeQuantizedInterleavedAndSparse) {
  const Gltf file{
      {{"extensionsRequired", R"(["KHR_mesh_quantization"])"},
       {"bufferViews", R"([{"buffer": 0, "byteOffset": 48, "byteLength": 32, "byteStride": 8},
                           {"buffer": 0, "byteOffset": 80, "byteLength": 8}])"},
       {"accessors", R"([{"bufferView": 0, "byteOffset": 2, "componentType": 5122, "count": 4,
           "normalized": true, "type": "VEC3", "sparse": {"count": 1,
           "indices": {"bufferView": 1, "componentType": 5123},
           "values": {"bufferView": 1, "byteOffset": 2}}}])"}},
      bytes_of<std::int16_t>(
          {9, 0, 0, 0, 9, 32767, 0, 0, 9, 0, 32767, 0, 9, 9, 9, 9, 3, 32767, 32767, -32768})};
  EXPECT_EQ(points_of(file.mesh()), (Points{{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {-1, 1, -1}}));
}

TEST(Gltf, LooksPointsAndLinesAreIgnoredEvenIfBroken) {
  const Gltf file{{{"extensionsRequired", R"(["KHR_texture_basisu", "KHR_materials_unlit"])"},
                   {"extensionsUsed", R"(["KHR_draco_mesh_compression"])"},
                   {"images", R"([{"uri": "gone.png"}, {"bufferView": 99}, {}])"},
                   {"buffers", R"([{"uri": "a+b c.bin"}, {"uri": "gone.bin"}])"},
                   {"meshes", R"([{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0},
                       {"attributes": {"POSITION": 0}, "mode": 3}, {"attributes": {}},
                       {"attributes": {"POSITION": 0}, "material": 7}]}])"}}};
  EXPECT_EQ(area_of(file.mesh()), 0.5F);
}

TEST(Gltf, MistakesAreNamed) {
  const std::string deep = std::string(100000, '[') + std::string(100000, ']');
  const std::string many = R"({"componentType": 5126, "count": 4000000000000, "type": "VEC3"})";
  for (const auto& [file, part] : std::initializer_list<std::pair<Gltf, const char*>>{
           {{{{"extensionsRequired", R"(["KHR_draco_mesh_compression"])"}}}, "\"KHR_draco_mesh_c"},
           {{{{"extensionsRequired", R"(["EXT_meshopt_compression"])"}}}, "\"EXT_meshopt_comp"},
           {{{{"extensionsUsed", R"(["KHR_draco_mesh_compression"])"}, {"accessors", "[{}]"}}},
            "\"KHR_draco_mesh_c"},
           {{{{"asset", R"({"version": "1.0"})"}}}, "only glTF 2"},
           {{{{"scene", "0,"}}}, "not valid glTF: \"parse error at line"},
           {{{{"buffers", R"([{"uri": "gone.bin"}])"}}}, "its buffer \"gone.bin\": no such file"},
           {{{{"nodes", R"([{"mesh": 1}])"}}}, "refers to mesh 1, but has 1"},
           {{{{"nodes", "[{}]"}}}, "no triangles"},
           {{{{"nodes", R"([{"children": [1]}, {"children": [1]}])"}}}, "node 1 is in a cycle"},
           {{{{"nodes", R"([{"mesh": 0, "scale": [1]}])"}}}, "scale must have 3 numbers"},
           {{{{"nodes", deep}}}, "nested too deeply"},
           {{{{"accessors", "[" + many + "]"}}}, "past 2000000 triangles"},
           {{{{"bufferViews", R"([{"buffer": 0, "byteLength": 47}])"}}}, "holds only 3"},
           {{{{"bufferViews", R"([{"buffer": 0, "byteLength": 99}])"}}}, "runs past the 52 bytes"},
           {{{{"bufferViews", R"([{"buffer": 0, "byteOffset": 4, "byteLength": 48}])"}},
             bytes_of<float>({NAN})},
            "not a number"},
           {indexed<std::uint8_t>(4, 5121, {0, 1, 4}), "names vertex 4, but there are only 4"}}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, refusal_of([&file = file] { (void)file.mesh(); }));
  }
}

}  // namespace
}  // namespace homing
