#include "viewer/draw/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace homing::viewer {
namespace {

/// The first pixel whose centre is past `edge`, kept within 0 to `limit`. NaN gives 0.
int pixel_after(float edge, int limit) {
  return static_cast<int>(std::min(static_cast<float>(limit), std::max(0.0F, edge + 0.5F)));
}

float centre_of(int pixel) {
  return static_cast<float>(pixel) + 0.5F;
}

Pixel to_share(float fraction) {
  return static_cast<Pixel>(
      static_cast<int>(std::min(1.0F, std::max(0.0F, fraction)) * kFullShare));
}

}  // namespace

void Canvas::start_frame(glm::ivec2 size) {
  if (size != size_) {
    size_ = glm::max(size, 2);
    pixels_.assign(index({0, size_.y}), 0);
    nearness_.assign(pixels_.size(), 0);
    solid_spans_.assign(size_.y, {size_.x, 0});
  }
  for (int y = 0; y < size_.y; ++y) {
    const Span span = std::exchange(solid_spans_[y], {size_.x, 0});
    std::fill_n(nearness_.data() + index({span.first, y}), std::max(span.end - span.first, 0),
                0.0F);
  }
}

bool Canvas::hides_pixel(int x, int y, float nearness) const {
  const Span span = solid_spans_[y];
  return x >= span.first && x < span.end && nearness_[index({x, y})] > nearness;
}

bool Canvas::contains(glm::vec2 at) const {
  return at.x >= 0 && at.y >= 0 && at.x < static_cast<float>(size_.x) &&
         at.y < static_cast<float>(size_.y);
}

bool Canvas::hides(glm::vec2 at, float nearness) const {
  return contains(at) && hides_pixel(static_cast<int>(at.x), static_cast<int>(at.y), nearness);
}

HOMING_PIXEL_LOOP void Canvas::polygon(std::span<const glm::vec2> corners, glm::vec3 plane,
                                       Pixel colour) {
  const auto [top, bottom] = std::ranges::minmax(corners, {}, [](glm::vec2 at) { return at.y; });
  const int end_row = pixel_after(bottom.y, size_.y);
  for (int y = pixel_after(top.y, size_.y); y < end_row; ++y) {
    const float level = centre_of(y);
    float left = std::numeric_limits<float>::max();
    float right = -left;
    glm::vec2 from = corners.back();
    for (const glm::vec2 to : corners) {
      if ((from.y < level) != (to.y < level)) {
        const float x = from.x + (to.x - from.x) * (level - from.y) / (to.y - from.y);
        left = std::min(left, x);
        right = std::max(right, x);
      }
      from = to;
    }

    Pixel* const pixels = row(y);
    float* const stored = &nearness_[index({0, y})];
    const int first = pixel_after(left, size_.x);
    const int end = pixel_after(right, size_.x);
    solid_spans_[y] = {std::min(solid_spans_[y].first, first), std::max(solid_spans_[y].end, end)};
    for (int x = first; x < end; ++x) {
      const float nearness = plane.x * centre_of(x) + (plane.y * level + plane.z);
      pixels[x] = nearness > stored[x] ? colour : pixels[x];
      stored[x] = std::max(stored[x], nearness);
    }
  }
}

void Canvas::line(LineEnd from, LineEnd to, Pixel colour, Blend blend) {
  const bool steep = std::abs(to.at.y - from.at.y) > std::abs(to.at.x - from.at.x);
  if (steep ? from.at.y > to.at.y : from.at.x > to.at.x) {
    std::swap(from, to);
  }
  if (steep) {
    line_along<1>(from, to, colour, blend);
  } else {
    line_along<0>(from, to, colour, blend);
  }
}

/// Steps along the axis that changes most, and fills a short run across it at each step.
template <int along>
void Canvas::line_along(const LineEnd& from, const LineEnd& to, Pixel colour, Blend blend) {
  constexpr int kAcross = 1 - along;
  const glm::ivec2 size = size_;
  const int first = pixel_after(from.at[along], size[along]);
  const int end = pixel_after(to.at[along], size[along]);
  const float per_pixel = 1 / (to.at[along] - from.at[along]);
  const float rise = to.at[kAcross] - from.at[kAcross];
  const bool thin = from.width <= 1 && to.width <= 1;

  for (int step = first; step < end; ++step) {
    const float t = (centre_of(step) - from.at[along]) * per_pixel;
    const float middle = from.at[kAcross] + rise * t;
    const float strength = from.strength + (to.strength - from.strength) * t;
    const float nearness = from.nearness + (to.nearness - from.nearness) * t;
    const auto plot = [&](int run, float cover) {
      const glm::ivec2 at = along == 0 ? glm::ivec2(step, run) : glm::ivec2(run, step);
      if (!hides_pixel(at.x, at.y, nearness)) {
        Pixel& pixel = pixels_[at.y * size.x + at.x];
        const auto share = static_cast<int>(strength * cover * kFullShare);
        pixel =
            blend == Blend::add ? added(pixel, dimmed(colour, share)) : mixed(pixel, colour, share);
      }
    };

    if (!thin) {
      const float slant = std::sqrt(1 + rise * per_pixel * rise * per_pixel);
      const float reach = (from.width + (to.width - from.width) * t) * slant;
      const int run_end = pixel_after(middle + reach, size[kAcross]);
      for (int run = pixel_after(middle - reach, size[kAcross]); run < run_end; ++run) {
        plot(run, std::max(0.0F, 1 - std::abs(centre_of(run) - middle) / reach));
      }
    } else if (middle >= 0.5F && middle < centre_of(size[kAcross] - 1)) {
      const auto run = static_cast<int>(middle - 0.5F);
      plot(run, centre_of(run + 1) - middle);
      plot(run + 1, middle - centre_of(run));
    }
  }
}

void Canvas::spark(glm::vec2 at, float nearness, Pixel colour) {
  at -= 0.5F;
  if (!contains(at) || !contains(at + 1.0F) || hides(at, nearness)) {
    return;
  }
  const glm::ivec2 corner(at);
  const glm::ivec2 past((at - glm::vec2(corner)) * 16.0F);
  for (const int y : {0, 1}) {
    for (const int x : {0, 1}) {
      // Half as much again as the pixel's share, so that a spark between pixels is no dimmer.
      const int share = (x == 0 ? 16 - past.x : past.x) * (y == 0 ? 16 - past.y : past.y) * 3 / 2;
      Pixel& pixel = row(corner.y + y)[corner.x + x];
      pixel = added(pixel, dimmed(colour, std::min<Pixel>(share, kFullShare)));
    }
  }
}

HOMING_PIXEL_LOOP void Canvas::glow(glm::vec2 centre, float radius, float nearness, Pixel colour) {
  const float per_area = 1 / (radius * radius);
  const int first = pixel_after(centre.x - radius, size_.x);
  const int end = pixel_after(centre.x + radius, size_.x);
  const int end_row = pixel_after(centre.y + radius, size_.y);
  for (int y = pixel_after(centre.y - radius, size_.y); y < end_row; ++y) {
    Pixel* const pixels = row(y);
    const float* const stored = &nearness_[index({0, y})];
    const float dy = centre_of(y) - centre.y;
    for (int x = first; x < end; ++x) {
      const float dx = centre_of(x) - centre.x;
      const float inside = 1 - (dx * dx + dy * dy) * per_area;
      const auto share = static_cast<int>(
          std::max(-1.0F, inside * inside * inside * std::abs(inside)) * kFullShare);
      const int shown = nearness >= stored[x] ? std::max(share, 0) : 0;
      pixels[x] = added(pixels[x], dimmed(colour, shown));
    }
  }
}

HOMING_PIXEL_LOOP void Canvas::rectangle(glm::ivec2 corner, glm::ivec2 size, Pixel colour,
                                         float opacity) {
  const glm::ivec2 first = glm::max(corner, 0);
  const glm::ivec2 end = glm::min(corner + size, size_);
  const Pixel share = to_share(opacity);
  for (int y = first.y; y < end.y; ++y) {
    Pixel* const pixels = row(y);
    for (int x = first.x; x < end.x; ++x) {
      pixels[x] = mixed(pixels[x], colour, share);
    }
  }
}

HOMING_PIXEL_LOOP void Canvas::stamp(const Mask& mask, glm::ivec2 corner, Pixel colour,
                                     float opacity) {
  const glm::ivec2 first = glm::max(corner, 0);
  const glm::ivec2 end = glm::min(corner + mask.size, size_);
  const Pixel share = to_share(opacity);
  for (int y = first.y; y < end.y; ++y) {
    Pixel* const pixels = row(y);
    const std::uint8_t* const coverage = &mask.coverage[(y - corner.y) * mask.size.x];
    for (int x = first.x; x < end.x; ++x) {
      pixels[x] = mixed(pixels[x], colour, (coverage[x - corner.x] + 1U) * share >> 8U);
    }
  }
}

}  // namespace homing::viewer
