#include "program/game_files.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <glm/common.hpp>

#include "level/meshes.hpp"
#include "motion/mesh_index.hpp"
#include "ops/log.hpp"
#include "scripting/script.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

constexpr std::size_t kMaxLoggedScriptBytes = 2048;

void log_from_script(const std::string& room, ScriptLogKind kind, std::string_view text,
                     ServerCounters& counters) {
  const std::string line = quote_text(text, kMaxLoggedScriptBytes);
  switch (kind) {
    case ScriptLogKind::print:
      spdlog::info("room {}: the script says {}", quote_for_log(room), line);
      break;
    case ScriptLogKind::error:
      ++counters.script_errors;
      spdlog::warn("room {}: the script has an error: {}", quote_for_log(room), line);
      break;
    case ScriptLogKind::stopped:
      ++counters.script_stops;
      spdlog::error("room {}: the script was stopped: {}", quote_for_log(room), line);
      break;
  }
}

/// The extent shows a wrong scale or axis at a glance.
void log_mesh(const std::string& mode, const LevelMesh& mesh) {
  glm::vec3 low = mesh.vertices.front();
  glm::vec3 high = low;
  for (const glm::vec3& vertex : mesh.vertices) {
    low = glm::min(low, vertex);
    high = glm::max(high, vertex);
  }
  spdlog::info(
      "mode {}: {} triangles from [{:.1f}, {:.1f}, {:.1f}] to [{:.1f}, {:.1f}, {:.1f}], in a "
      "download of {} kB",
      quote_for_log(mode), mesh.triangles.size(), low.x, low.y, low.z, high.x, high.y, high.z,
      (mesh.packed.size() + 999) / 1000);
}

[[noreturn]] void fail_in_mode(const std::exception& error, const Settings& settings) {
  const bool has_modes = !settings.mode_files.empty();
  throw SettingsError(error.what() +
                      (has_modes ? " (in the mode " + quote_text(settings.game.mode) + ")" : ""));
}

bool is_up_to_date(const LoadedMeshes& loaded) {
  return std::ranges::all_of(
      loaded.files, [](const auto& file) { return file.second == FileStamp::of(file.first); });
}

LoadedMeshes read_meshes(const Settings& settings, std::span<const LoadedMeshes> earlier) try {
  const auto known = std::ranges::find(earlier, settings.meshes, &LoadedMeshes::meshes);
  if (known != earlier.end() && is_up_to_date(*known)) {
    return *known;
  }
  LoadedMeshes loaded{.meshes = settings.meshes};
  loaded.mesh = load_meshes(settings.meshes, [&loaded](const std::filesystem::path& path) {
    loaded.files.emplace(path, FileStamp::of(path));
    return read_mesh_file(path);
  });
  loaded.index = MeshIndex::of(loaded.mesh);
  return loaded;
} catch (const MeshError& error) {
  fail_in_mode(error, settings);
}

ModeFiles read_mode_files(Settings settings) {
  std::string content = mode_to_toml(settings);
  if (const auto& mesh = settings.game.room.level.mesh) {
    content += std::to_string(mesh->hash);
  }
  std::shared_ptr<const GameScript> script;
  try {
    if (!settings.rules.script.empty()) {
      script = load_game_script(settings.rules.script, settings.game);
      for (const std::filesystem::path& path : script->files()) {
        content += path.string() + script::read_source(path).text;
      }
    }
  } catch (const ScriptError& error) {
    fail_in_mode(error, settings);
  }
  return {std::move(settings), script, std::hash<std::string>{}(content)};
}

}  // namespace

GameFiles read_game_files(const SettingsSources& sources, const Settings* running,
                          std::span<const LoadedMeshes> earlier) {
  SettingsByMode loaded = load_settings_by_mode(sources, running);
  GameFiles files{.paths = std::move(loaded.files)};
  for (Settings& settings : loaded.modes) {
    auto meshes = std::ranges::find(files.meshes, settings.meshes, &LoadedMeshes::meshes);
    if (meshes == files.meshes.end()) {
      meshes = files.meshes.insert(meshes, read_meshes(settings, earlier));
    }
    settings.game.room.level.mesh = meshes->mesh;
    for (const auto& [path, stamp] : meshes->files) {
      files.paths.push_back(path);
    }

    const ModeFiles& mode = files.modes.emplace_back(read_mode_files(std::move(settings)));
    for (const auto& path :
         mode.script ? mode.script->files() : std::vector<std::filesystem::path>()) {
      // The folder too, where a module that the script can do without may appear.
      files.paths.insert(files.paths.end(), {path, path.parent_path()});
    }
  }

  std::ranges::sort(files.paths);
  files.paths.erase(std::unique(files.paths.begin(), files.paths.end()), files.paths.end());
  return files;
}

std::shared_ptr<const Modes> make_modes(const GameFiles& files, ObstacleCache& levels,
                                        ServerCounters& counters) {
  std::vector<Mode> modes;
  for (const ModeFiles& read : files.modes) {
    Mode& mode = modes.emplace_back(read.settings, levels);
    mode.revision = read.revision;
    if (const auto& mesh = read.settings.game.room.level.mesh) {
      log_mesh(read.settings.game.mode, *mesh);
    }
    if (read.script) {
      mode.make_rules = [script = read.script, &counters](const std::string& room) {
        return make_script_rules(script, room,
                                 [room, &counters](ScriptLogKind kind, std::string_view text) {
                                   log_from_script(room, kind, text, counters);
                                 });
      };
    }
  }
  return std::make_shared<Modes>(std::move(modes));
}

}  // namespace homing
