#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace homing::script {

struct LiteralRequire {
  std::string module;
  int line = 0;
  bool is_optional = false;  ///< Written as pcall(require, "name").

  bool operator==(const LiteralRequire&) const = default;
};

/// The calls of `require` in a Lua text whose argument is one plain string, wherever they stand.
std::vector<LiteralRequire> find_literal_requires(std::string_view text);

}  // namespace homing::script
