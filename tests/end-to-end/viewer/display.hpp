#pragma once

#include <glm/ext/vector_int2.hpp>
#include <glm/ext/vector_int3.hpp>

#include "end-to-end/support/process.hpp"

namespace homing::test {

/// Red, green and blue, from 0 to 255.
using Rgb = glm::ivec3;

/// An Xvfb server whose screen is exactly filled by a new window of homing-client.
class VirtualDisplay {
 public:
  static constexpr glm::ivec2 kSize{1280, 720};

  VirtualDisplay();
  ~VirtualDisplay();

  [[nodiscard]] ProcessOptions process_options() const;

  /// Gives the keyboard to the window whose title matches, once there is one, and returns its id.
  [[nodiscard]] std::string focus_window(const std::string& title_pattern) const;

  void xdotool(std::vector<std::string> arguments) const;
  void click(glm::ivec2 pixel) const;

  /// How many pixels of a rectangle of the screen now pass `test`.
  int count(glm::ivec2 corner, glm::ivec2 size, bool (*test)(Rgb)) const;

 private:
  ScratchFolder folder_;
  Process server_;
  std::string name_;
};

}  // namespace homing::test
