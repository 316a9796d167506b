#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "script/script_error.hpp"

namespace homing::script {

struct Source {
  std::string path;  ///< What error messages call it.
  std::string text;
};

/// Drops what editors put around a file's text. Throws ScriptError for what is not UTF-8 text.
std::string as_lua_text(std::string bytes, const std::string& path);

/// Throws ScriptError.
Source read_source(const std::string& path);

/// A script's main file, and the modules that have been read from its folder.
class Sources {
 public:
  static constexpr std::size_t kMaxFileBytes = 1 << 20;
  static constexpr std::size_t kMaxModules = 256;

  explicit Sources(Source main) : main_(std::move(main)) {}

  [[nodiscard]] const Source& main() const { return main_; }

  /// `a.b` is a/b.lua, or else a/b/init.lua. It is read only once. Throws ScriptError for a fault
  /// in the file, and std::invalid_argument if the name leads to no file within the folder.
  const Source& read_module(const std::string& name);

  /// Null unless it has been read.
  [[nodiscard]] const Source* find_module(const std::string& name) const;

  /// The main file first.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

 private:
  Source main_;
  std::map<std::string, Source> modules_;
};

}  // namespace homing::script
