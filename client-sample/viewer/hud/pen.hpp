#pragma once

#include <string>
#include <vector>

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

  /// `at` is level with the middle of the text. Returns the width.
  float text(glm::vec2 at, const std::string& text, const TextStyle& style);
  float width(const std::string& text, const TextStyle& style);

  // The three below take any bytes, of any length, and cost only as much as they show.

  /// `text`, cut short with an ellipsis if it is wider than `room`.
  std::string fitted(std::string_view text, float room, const TextStyle& style);

  /// Breaks `text`, between words where it can, into 1 to `max_lines` lines no wider than `room`.
  std::vector<std::string> wrapped(std::string_view text, float room, const TextStyle& style,
                                   std::size_t max_lines);

  /// Draws a few wrapped lines, and returns their height.
  float paragraph(glm::vec2 at, std::string_view text, float room, const TextStyle& style);

  void line(glm::vec2 from, glm::vec2 to, Colour colour, float opacity = 1, float width = 1);
  void box(glm::vec2 corner, glm::vec2 size, Colour colour, float opacity = 1);
  void panel(glm::vec2 corner, glm::vec2 size);
  void bar(glm::vec2 corner, glm::vec2 size, float share, Colour colour);

 private:
  [[nodiscard]] int to_pixels(float length) const;
  std::string_view start_within(std::string_view text, float room, const TextStyle& style);
  const Lettering& render(const std::string& text, const TextStyle& style);

  Canvas& canvas_;
  Fonts& fonts_;
  float scale_;
};

}  // namespace homing::viewer
