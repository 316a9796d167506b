#include "script/sources.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace homing::script {
namespace {

namespace fs = std::filesystem;

bool is_module_name(std::string_view name) {
  const auto is_barred = [](unsigned char byte) {
    return byte < ' ' || byte == '/' || byte == '\\';
  };
  return !name.empty() && !name.starts_with('.') && !name.ends_with('.') &&
         name.find("..") == std::string_view::npos && std::ranges::none_of(name, is_barred);
}

/// Links count by where they lead. Those of a Kubernetes ConfigMap stay inside.
bool is_inside(const fs::path& file, const fs::path& folder) {
  std::error_code error;
  const fs::path relative = fs::relative(file, folder / ".", error);
  return !relative.empty() && *relative.begin() != "..";
}

fs::path locate_module(const std::string& name, const fs::path& folder) {
  if (!is_module_name(name)) {
    throw std::invalid_argument(fmt::format(
        R"("{}" is not a module's name: write "lib.util" for lib/util.lua in the script's folder)",
        name));
  }
  std::string stem = name;
  std::ranges::replace(stem, '.', '/');

  for (const fs::path& file : {folder / (stem + ".lua"), folder / stem / "init.lua"}) {
    if (std::error_code error; !fs::is_regular_file(file, error)) {
      continue;
    }
    if (!is_inside(file, folder)) {
      throw std::invalid_argument(
          fmt::format("module \"{}\" is a link that leaves the script's folder", name));
    }
    return file;
  }
  throw std::invalid_argument(
      fmt::format("no module \"{}\": the script's folder has no {}.lua{}", name, stem,
                  name.ends_with(".lua") ? "; leave .lua out of the name" : ""));
}

}  // namespace

std::string as_lua_text(std::string bytes, const std::string& path) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw ScriptError(path + ":1: the file is saved as UTF-16 (\"Unicode\"); save it as UTF-8");
  }
  if (bytes.find('\0') != std::string::npos) {
    throw ScriptError(path + ":1: the file is binary or UTF-16; save it as UTF-8 text");
  }

  if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.erase(0, 3);
  }
  if (bytes.starts_with("#!")) {
    bytes[0] = bytes[1] = '-';
  }
  if (bytes.ends_with('\x1A')) {  // The end-of-file mark of DOS, which `copy` still appends.
    bytes.pop_back();
  }
  return bytes;
}

Source read_source(const std::string& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    throw ScriptError(path + ": this is a directory, not a Lua file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw ScriptError(path + ": " + std::generic_category().message(errno));
  }

  std::string bytes(Sources::kMaxFileBytes + 1, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  const auto size = static_cast<std::size_t>(file.gcount());
  if (size > Sources::kMaxFileBytes) {
    throw ScriptError(path + ": a Lua file may hold at most 1 MB");
  }
  return {path, as_lua_text(bytes.substr(0, size), path)};
}

const Source& Sources::read_module(const std::string& name) {
  if (const Source* known = find_module(name)) {
    return *known;
  }
  if (modules_.size() == kMaxModules) {
    throw std::invalid_argument(fmt::format("a script may have at most {} modules", kMaxModules));
  }
  const fs::path file = locate_module(name, fs::path(main_.path).parent_path());
  return modules_.emplace(name, read_source(file.string())).first->second;
}

const Source* Sources::find_module(const std::string& name) const {
  const auto found = modules_.find(name);
  return found != modules_.end() ? &found->second : nullptr;
}

std::vector<fs::path> Sources::files() const {
  std::vector<fs::path> files{main_.path};
  for (const auto& [name, source] : modules_) {
    files.emplace_back(source.path);
  }
  return files;
}

}  // namespace homing::script
