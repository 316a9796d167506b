#pragma once

#include <vector>

#include "viewer/draw/canvas.hpp"

namespace homing::viewer {

/// Soft light, such as the nebula and the bloom, kept on a coarse grid because it has no detail.
class Haze {
 public:
  static constexpr int kCellPixels = 8;

  /// Sets the light at every grid point to `light(pixel position)`.
  template <typename Light>
  void fill(glm::ivec2 canvas_size, Light light) {
    cover(canvas_size);
    for (int y = 0; y < size_.y; ++y) {
      for (int x = 0; x < size_.x; ++x) {
        points_[y * size_.x + x] = light(glm::vec2(x, y) * float{kCellPixels});
      }
    }
  }

  /// Becomes a blur of the canvas's bright parts.
  void bloom_from(const Canvas& canvas);

  /// `canvas` has the size that this haze was made for.
  void draw(Canvas& canvas, Blend blend);

 private:
  void cover(glm::ivec2 canvas_size);
  void gather_bright(const Canvas& canvas);
  void blur(int stride);
  void widen_row(int y, std::vector<Pixel>& row) const;

  glm::ivec2 size_{0};
  std::vector<Colour> points_;
  std::vector<Colour> blurred_;
  std::vector<Pixel> upper_;
  std::vector<Pixel> lower_;
  std::vector<std::uint16_t> column_sums_;
};

}  // namespace homing::viewer
