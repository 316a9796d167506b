#pragma once

#include <memory>
#include <string>

#include "viewer/draw/canvas.hpp"

namespace homing::viewer {

struct Lettering {
  GlObject texture{glGenTextures, glDeleteTextures};
  glm::ivec2 size{0};
};

/// Draws text in DejaVu Sans, or in whichever installed font has the text's script.
class Fonts {
 public:
  /// Throws std::runtime_error if no font is installed.
  Fonts();
  ~Fonts();
  Fonts(const Fonts&) = delete;
  Fonts& operator=(const Fonts&) = delete;

  /// One line of UTF-8. The result is valid until the next call.
  const Lettering& render(const std::string& text, int pixels, bool bold);

  /// How many bytes of one line of UTF-8 fit in `width` pixels.
  std::size_t bytes_within(int width, const std::string& text, int pixels, bool bold);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace homing::viewer
