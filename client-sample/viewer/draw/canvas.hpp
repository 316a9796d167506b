#pragma once

// A picture in memory, with a depth buffer. Thousands of blended lines are much cheaper here than
// through SDL's software renderer. Every call clips, so any coordinates may be passed.

#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_int2.hpp>
#include <span>
#include <vector>

#include "viewer/draw/colour.hpp"

namespace homing::viewer {

/// Depth is kept as nearness, 1 / depth, which is linear across the screen.
constexpr float kInFrontOfAll = 1e9F;

enum class Blend : std::uint8_t { add, cover };

struct LineEnd {
  glm::vec2 at{0};
  float strength = 1;  ///< From 0 to 1.
  float width = 1;     ///< In pixels, at least 1.
  float nearness = kInFrontOfAll;
};

/// How much of each pixel a shape covers, from 0 to 255.
struct Mask {
  glm::ivec2 size{0};
  std::vector<std::uint8_t> coverage;
};

class Canvas {
 public:
  explicit Canvas(glm::ivec2 size) { start_frame(size); }

  /// Forgets all solids. The pixels are left for the background to cover.
  void start_frame(glm::ivec2 size);

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] std::span<const Pixel> pixels() const { return pixels_; }
  [[nodiscard]] Pixel* row(int y) { return &pixels_[index({0, y})]; }
  [[nodiscard]] const Pixel* row(int y) const { return &pixels_[index({0, y})]; }
  [[nodiscard]] bool contains(glm::vec2 at) const;

  /// Whether a solid is in front of this point.
  [[nodiscard]] bool hides(glm::vec2 at, float nearness) const;

  /// A convex solid face, whose nearness at a pixel is dot(plane, {x, y, 1}).
  void polygon(std::span<const glm::vec2> corners, glm::vec3 plane, Pixel colour);

  /// Has smooth edges. Solids hide it, and it hides nothing.
  void line(LineEnd from, LineEnd to, Pixel colour, Blend blend);

  /// Adds a point of light, shared among the four nearest pixels.
  void spark(glm::vec2 at, float nearness, Pixel colour);

  /// Adds a round light that fades to nothing at `radius`.
  void glow(glm::vec2 centre, float radius, float nearness, Pixel colour);

  void rectangle(glm::ivec2 corner, glm::ivec2 size, Pixel colour, float opacity);
  void stamp(const Mask& mask, glm::ivec2 corner, Pixel colour, float opacity);

 private:
  struct Span {
    int first;
    int end;
  };

  template <int along>
  void line_along(const LineEnd& from, const LineEnd& to, Pixel colour, Blend blend);

  [[nodiscard]] bool hides_pixel(int x, int y, float nearness) const;

  [[nodiscard]] std::size_t index(glm::ivec2 at) const {
    return static_cast<std::size_t>(at.y) * size_.x + at.x;
  }

  glm::ivec2 size_{0};
  std::vector<Pixel> pixels_;
  std::vector<float> nearness_;

  /// The part of each row that solids have touched. Most of the depth buffer is then never read or
  /// cleared, and stays out of the cache.
  std::vector<Span> solid_spans_;
};

}  // namespace homing::viewer
