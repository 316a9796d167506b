#pragma once

#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace homing {

/// What a file in games/annotations declares: "Class.field", "table.function" and "function".
inline std::set<std::string> annotated_names(const std::string& file) {
  std::set<std::string> names;
  std::ifstream text(HOMING_TESTS_DIR "/../games/annotations/" + file);
  std::string owner;
  for (std::string line; std::getline(text, line);) {
    std::string tag;
    std::string name;
    std::istringstream(line) >> tag >> name;
    name = name.substr(0, name.find_first_of("?("));
    if (tag == "---@class") {
      owner = name + ".";
    } else if (tag == "---@field") {
      names.insert(owner + name);
    } else if (const std::size_t colon = name.find(':'); tag == "function") {
      names.insert(colon == std::string::npos ? name : name.replace(colon, 1, "."));
    }
  }
  return names;
}

}  // namespace homing
