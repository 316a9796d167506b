#pragma once

#include <string>

#include "viewer/draw/canvas.hpp"

namespace homing::viewer {

/// Throws std::runtime_error if the file cannot be written.
void save_png(const Canvas& canvas, const std::string& path);

}  // namespace homing::viewer
