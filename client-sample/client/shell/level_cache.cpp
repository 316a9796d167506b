#include "client/shell/level_cache.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <map>
#include <mutex>
#include <random>
#include <sstream>

#include "compact/mesh_codec.hpp"

namespace homing {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMeshExtension = ".homing-mesh";

/// The meshes that this process's clients hold.
class MeshesInUse {
 public:
  std::shared_ptr<const LevelMesh> find(std::uint64_t hash) {
    const std::scoped_lock lock(mutex_);
    const auto found = meshes_.find(hash);
    return found != meshes_.end() ? found->second.lock() : nullptr;
  }

  void add(const std::shared_ptr<const LevelMesh>& mesh) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(meshes_, [](const auto& entry) { return entry.second.expired(); });
    meshes_.emplace(mesh->hash, mesh);
  }

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, std::weak_ptr<const LevelMesh>> meshes_;
};

MeshesInUse& meshes_in_use() {
  static MeshesInUse meshes;
  return meshes;
}

std::shared_ptr<const LevelMesh> read_cached_mesh(const fs::path& path, std::uint64_t hash) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size > kMaxPackedMeshBytes) {
    return nullptr;
  }
  std::vector<std::uint8_t> packed(size);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(packed.data()), std::ssize(packed));
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return mesh_hash(packed) == hash ? unpack_mesh(std::move(packed)) : nullptr;
}

/// Under another name first, since other processes may be reading or writing the same file.
void write_cached_mesh(const fs::path& path, const LevelMesh& mesh) {
  fs::path unfinished = path;
  unfinished.replace_extension(std::to_string(std::random_device()())) += kMeshExtension;
  std::ofstream file(unfinished, std::ios::binary);
  file.write(reinterpret_cast<const char*>(mesh.packed.data()), std::ssize(mesh.packed));
  file.close();

  std::error_code error;
  if (file) {
    fs::rename(unfinished, path, error);
  }
  fs::remove(unfinished, error);
}

void remove_oldest_meshes(const fs::path& folder) {
  std::error_code error;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() == kMeshExtension) {
      newest_first.emplace(entry->last_write_time(error), entry->path());
    }
  }

  std::uintmax_t bytes = 0;
  for (const auto& [used_at, path] : newest_first) {
    const std::uintmax_t size = fs::file_size(path, error);
    bytes += error ? 0 : size;
    if (bytes > LevelCache::kMaxFolderBytes) {
      fs::remove(path, error);
    }
  }
}

}  // namespace

std::shared_ptr<const LevelMesh> LevelCache::find(std::uint64_t hash) {
  std::shared_ptr<const LevelMesh> mesh = meshes_in_use().find(hash);
  if (mesh || folder_.empty() || hash == missing_) {
    return mesh;
  }
  mesh = read_cached_mesh(file_of(hash), hash);
  if (mesh) {
    meshes_in_use().add(mesh);
  } else {
    missing_ = hash;
  }
  return mesh;
}

void LevelCache::keep(const std::shared_ptr<const LevelMesh>& mesh) {
  missing_ = 0;
  meshes_in_use().add(mesh);
  if (!folder_.empty()) {
    std::error_code error;
    fs::create_directories(folder_, error);
    write_cached_mesh(file_of(mesh->hash), *mesh);
    remove_oldest_meshes(folder_);
  }
}

fs::path LevelCache::file_of(std::uint64_t hash) const {
  std::ostringstream name;
  name.imbue(std::locale::classic());
  name << std::hex << std::setfill('0') << std::setw(16) << hash << kMeshExtension;
  return folder_ / name.str();
}

}  // namespace homing
