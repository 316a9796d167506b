#include "viewer/hud/pen.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/draw/utf8.hpp"

namespace homing::viewer {
namespace {

constexpr glm::vec2 kSmallestLayout{1100, 720};
constexpr Colour kPanelColour{0.02F, 0.035F, 0.075F};
constexpr std::size_t kParagraphLines = 6;

/// More than a line of real text holds. Marks that have no width could fill one without end.
std::size_t most_code_points(float room, const TextStyle& style) {
  return static_cast<std::size_t>(4 * std::max(room, 0.0F) / style.size) + 1;
}

}  // namespace

Pen::Pen(Canvas& canvas, Fonts& fonts) : canvas_(canvas), fonts_(fonts) {
  const glm::vec2 fit = glm::vec2(canvas.size()) / kSmallestLayout;
  scale_ = std::max(0.5F, std::min(fit.x, fit.y));
}

int Pen::to_pixels(float length) const {
  return static_cast<int>(std::lround(length * scale_));
}

const Lettering& Pen::render(const std::string& text, const TextStyle& style) {
  return fonts_.render(text, to_pixels(style.size), style.bold);
}

float Pen::text(glm::vec2 at, const std::string& text, const TextStyle& style) {
  const Lettering& lettering = render(text, style);
  const glm::ivec2 corner =
      glm::ivec2(at * scale_) - lettering.size * glm::ivec2(static_cast<int>(style.align), 1) / 2;
  if (style.opacity > 0) {
    canvas_.stamp(lettering.texture, corner, lettering.size, paint(style.colour, style.opacity));
  }
  return from_pixels(lettering.size).x;
}

float Pen::width(const std::string& text, const TextStyle& style) {
  return from_pixels(render(text, style).size).x;
}

/// `text` must be printable.
std::string_view Pen::start_within(std::string_view text, float room, const TextStyle& style) {
  const std::string start = printable(text, most_code_points(room, style));
  return whole_characters(
      text, fonts_.bytes_within(to_pixels(room), start, to_pixels(style.size), style.bold));
}

std::string Pen::fitted(std::string_view text, float room, const TextStyle& style) {
  std::string shown = printable(text, most_code_points(room, style) + 1);
  if (start_within(shown, room, style).size() == shown.size()) {
    return shown;
  }
  return std::string(start_within(shown, room - width("…", style), style)) + "…";
}

std::vector<std::string> Pen::wrapped(std::string_view text, float room, const TextStyle& style,
                                      std::size_t max_lines) {
  const std::string shown = printable(text, max_lines * (most_code_points(room, style) + 1));
  std::string_view rest = shown;
  std::vector<std::string> lines;
  while (lines.size() + 1 < max_lines) {
    const std::size_t fits = start_within(rest, room, style).size();
    if (fits == rest.size() || fits == 0) {
      break;
    }
    const std::size_t space = rest.rfind(' ', fits);
    const bool has_space = space != std::string_view::npos;
    lines.emplace_back(rest.substr(0, has_space ? space : fits));
    rest.remove_prefix(has_space ? space + 1 : fits);
  }
  lines.push_back(fitted(rest, room, style));
  return lines;
}

float Pen::paragraph(glm::vec2 at, std::string_view text, float room, const TextStyle& style) {
  float height = 0;
  for (const std::string& line : wrapped(text, room, style, kParagraphLines)) {
    this->text(at + glm::vec2(0, height), line, style);
    height += style.size * 1.5F;
  }
  return height;
}

void Pen::line(glm::vec2 from, glm::vec2 to, Colour colour, float opacity, float width) {
  const float pixels = std::max(1.0F, width * scale_);
  const Ink ink = paint(colour, opacity);
  canvas_.line({{from * scale_, 1}, ink, pixels}, {{to * scale_, 1}, ink, pixels});
}

void Pen::box(glm::vec2 corner, glm::vec2 size, Colour colour, float opacity) {
  canvas_.rectangle(glm::round(corner * scale_), glm::ceil(size * scale_), paint(colour, opacity));
}

void Pen::panel(glm::vec2 corner, glm::vec2 size) {
  box(corner, size, kPanelColour, 0.68F);
  box(corner, {size.x, 1}, {0.3F, 0.6F, 0.9F}, 0.35F);
}

void Pen::bar(glm::vec2 corner, glm::vec2 size, float share, Colour colour) {
  box(corner, size, colour, 0.2F);
  box(corner, {size.x * std::min(1.0F, std::max(0.0F, share)), size.y}, colour);
}

}  // namespace homing::viewer
