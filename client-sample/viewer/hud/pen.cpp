#include "viewer/hud/pen.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <sstream>

namespace homing::viewer {
namespace {

constexpr glm::vec2 kSmallestLayout{1100, 720};
constexpr Colour kPanelColour{0.02F, 0.035F, 0.075F};

/// Drops the last character as a reader sees it, so that no emoji or flag is cut in two.
void drop_last_character(std::string& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::ptrdiff_t last_start = 0;
  std::int32_t previous = 0;
  std::int32_t state = 0;
  for (std::ptrdiff_t at = 0; at < std::ssize(text);) {
    std::int32_t code = 0;
    const std::ptrdiff_t size = utf8proc_iterate(bytes + at, std::ssize(text) - at, &code);
    if (utf8proc_grapheme_break_stateful(previous, code, &state)) {
      last_start = at;
    }
    previous = code;
    at += std::max<std::ptrdiff_t>(size, 1);
  }
  text.resize(last_start);
}

}  // namespace

Pen::Pen(Canvas& canvas, Fonts& fonts) : canvas_(canvas), fonts_(fonts) {
  const glm::vec2 fit = glm::vec2(canvas.size()) / kSmallestLayout;
  scale_ = std::max(0.5F, std::min(fit.x, fit.y));
}

const Mask& Pen::render(const std::string& text, const TextStyle& style) {
  return fonts_.render(text, static_cast<int>(std::lround(style.size * scale_)), style.bold);
}

float Pen::text(glm::vec2 at, const std::string& text, const TextStyle& style) {
  const Mask& mask = render(text, style);
  const glm::ivec2 corner =
      glm::ivec2(at * scale_) - mask.size * glm::ivec2(static_cast<int>(style.align), 1) / 2;
  canvas_.stamp(mask, corner + 1, 0, style.opacity * 0.7F);
  canvas_.stamp(mask, corner, to_pixel(style.colour), style.opacity);
  return from_pixels(mask.size).x;
}

float Pen::width(const std::string& text, const TextStyle& style) {
  return from_pixels(render(text, style).size).x;
}

std::string Pen::fitted(std::string text, float room, const TextStyle& style) {
  if (width(text, style) <= room) {
    return text;
  }
  while (!text.empty() && width(text + "…", style) > room) {
    drop_last_character(text);
  }
  return text + "…";
}

float Pen::paragraph(glm::vec2 at, const std::string& text, float room, const TextStyle& style) {
  std::istringstream words(text);
  std::vector<std::string> lines;
  for (std::string word; words >> word;) {
    if (!lines.empty() && width(lines.back() + ' ' + word, style) <= room) {
      lines.back() += ' ' + word;
    } else {
      lines.push_back(word);
    }
  }

  float height = 0;
  for (const std::string& line : lines) {
    this->text(at + glm::vec2(0, height), line, style);
    height += style.size * 1.5F;
  }
  return height;
}

void Pen::line(glm::vec2 from, glm::vec2 to, Colour colour, float opacity, float width) {
  const float pixels = std::max(1.0F, width * scale_);
  canvas_.line({from * scale_, opacity, pixels}, {to * scale_, opacity, pixels}, to_pixel(colour),
               Blend::cover);
}

void Pen::box(glm::vec2 corner, glm::vec2 size, Colour colour, float opacity) {
  canvas_.rectangle(glm::round(corner * scale_), glm::ceil(size * scale_), to_pixel(colour),
                    opacity);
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
