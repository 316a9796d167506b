#include "client/shell/level_cache.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "compact/mesh_codec.hpp"

namespace homing {
namespace {

namespace fs = std::filesystem;

class CachedLevels : public testing::Test {
 protected:
  ~CachedLevels() override { fs::remove_all(folder); }

  static std::shared_ptr<const LevelMesh> triangle(float height) {
    return pack_mesh(std::array<glm::vec3, 3>{{{0, 0, 0}, {1, 0, 0}, {0, height, 0}}},
                     std::array<std::array<std::uint32_t, 3>, 1>{{{0, 1, 2}}});
  }

  /// Nothing in this process holds it afterwards.
  [[nodiscard]] std::uint64_t store(float height) const {
    const auto mesh = triangle(height);
    LevelCache(folder).keep(mesh);
    return mesh->hash;
  }

  fs::path folder = fs::temp_directory_path() / ("homing-levels-" + std::to_string(getpid()));
};

TEST_F(CachedLevels, AreSharedForAsLongAsAClientHoldsThem) {
  auto mesh = triangle(2);
  const std::uint64_t hash = mesh->hash;
  LevelCache("").keep(mesh);
  EXPECT_EQ(LevelCache("").find(hash), mesh);
  mesh.reset();
  EXPECT_EQ(LevelCache("").find(hash), nullptr);
}

TEST_F(CachedLevels, ComeFromTheFolderUnlessTheirFileIsDamaged) {
  const std::uint64_t hash = store(2);
  ASSERT_NE(LevelCache(folder).find(hash), nullptr);
  EXPECT_EQ(LevelCache(folder).find(hash)->vertices, triangle(2)->vertices);

  const auto other = triangle(3);
  std::ofstream(fs::directory_iterator(folder)->path(), std::ios::binary)
      << std::string(other->packed.begin(), other->packed.end());
  EXPECT_EQ(LevelCache(folder).find(hash), nullptr);
  EXPECT_NE(LevelCache(folder).find(store(2)), nullptr);
}

TEST_F(CachedLevels, MakeRoomByRemovingOnlyOlderLevels) {
  fs::create_directories(folder);
  for (const fs::path& path : {folder / "old.homing-mesh", folder / "saved-game"}) {
    std::ofstream(path).close();
    fs::resize_file(path, LevelCache::kMaxFolderBytes);
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours(1));
  }
  EXPECT_NE(LevelCache(folder).find(store(2)), nullptr);
  EXPECT_FALSE(fs::exists(folder / "old.homing-mesh"));
  EXPECT_TRUE(fs::exists(folder / "saved-game"));
}

TEST_F(CachedLevels, AreNotKeptInAFolderThatCannotBeMade) {
  std::ofstream(folder) << "a file";
  EXPECT_EQ(LevelCache(folder).find(store(2)), nullptr);
}

}  // namespace
}  // namespace homing
