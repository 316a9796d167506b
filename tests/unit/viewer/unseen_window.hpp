#pragma once

#include "viewer/draw/canvas.hpp"
#include "viewer/window.hpp"

namespace homing::viewer {

using Pixel = glm::u8vec3;

/// A window on no display, and a cleared canvas that fills it.
struct UnseenWindow {
  static Window open() {
    SDL_setenv("SDL_VIDEODRIVER", "offscreen", 1);
    return Window(/*may_be_unseen=*/true);
  }

  UnseenWindow() { clear(); }

  void clear() { canvas.start_frame(window.size()); }

  Pixel pixel(glm::ivec2 at) {
    canvas.flush();
    return window.pixels().at(at.y * window.size().x + at.x);
  }

  /// How many pixels have been drawn on in that rectangle.
  int drawn(glm::ivec2 corner = {0, 0}, glm::ivec2 size = {1280, 720}) {
    canvas.flush();
    const std::vector<Pixel> pixels = window.pixels();
    int count = 0;
    for (int y = corner.y; y < corner.y + size.y; ++y) {
      const Pixel* pixel = &pixels.at(y * window.size().x + corner.x);
      for (const Pixel* const end = pixel + size.x; pixel != end; ++pixel) {
        count += pixel->r + pixel->g + pixel->b > 0 ? 1 : 0;
      }
    }
    return count;
  }

  Window window = open();
  Canvas canvas;
};

}  // namespace homing::viewer
