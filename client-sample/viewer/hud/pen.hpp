#pragma once

#include <string>

#include "viewer/draw/fonts.hpp"

namespace homing::viewer {

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
  Colour colour{1};
  float size = 13;
  Align align = Align::left;
  bool bold = false;
  float opacity = 1;
};

/// Draws the flat parts of the picture, in units that grow and shrink with the window.
class Pen {
 public:
  Pen(Canvas& canvas, Fonts& fonts);

  [[nodiscard]] glm::vec2 size() const { return from_pixels(canvas_.size()); }
  [[nodiscard]] glm::vec2 from_pixels(glm::vec2 pixels) const { return pixels / scale_; }
  [[nodiscard]] const Canvas& canvas() const { return canvas_; }

  /// `at` is level with the middle of the text. Returns the width.
  float text(glm::vec2 at, const std::string& text, const TextStyle& style);
  float width(const std::string& text, const TextStyle& style);

  /// `text`, cut short with an ellipsis if it is wider than `room`.
  std::string fitted(std::string text, float room, const TextStyle& style);

  /// Breaks `text` between words into lines no wider than `room`. Returns their height.
  float paragraph(glm::vec2 at, const std::string& text, float room, const TextStyle& style);

  void line(glm::vec2 from, glm::vec2 to, Colour colour, float opacity = 1, float width = 1);
  void box(glm::vec2 corner, glm::vec2 size, Colour colour, float opacity = 1);
  void panel(glm::vec2 corner, glm::vec2 size);
  void bar(glm::vec2 corner, glm::vec2 size, float share, Colour colour);

 private:
  const Mask& render(const std::string& text, const TextStyle& style);

  Canvas& canvas_;
  Fonts& fonts_;
  float scale_;
};

}  // namespace homing::viewer
