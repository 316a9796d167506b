#pragma once

#include <stdexcept>

namespace homing {

/// Its message starts with the file, and with the line if there is one.
struct ScriptError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace homing
