#include "viewer/draw/haze.hpp"

#include <algorithm>
#include <array>

// The loops over whole rows treat them as bytes, which compilers turn into vector code.

namespace homing::viewer {
namespace {

constexpr std::uint8_t kBloomThreshold = 120;
constexpr float kBloomGain = 1.25F;

/// Dark points around the picture, so that the blur does not wrap from one side to the other.
constexpr int kBlurMargin = 6;

}  // namespace

void Haze::cover(glm::ivec2 canvas_size) {
  size_ = canvas_size / kCellPixels + 2;
  points_.resize(size_.x * size_.y);
}

void Haze::bloom_from(const Canvas& canvas) {
  cover(canvas.size() + kBlurMargin * kCellPixels);
  gather_bright(canvas);
  for (const int spread : {1, 2}) {
    blur(spread);
    blur(spread * size_.x);
  }
}

HOMING_PIXEL_LOOP void Haze::gather_bright(const Canvas& canvas) {
  constexpr int kHalfCell = kCellPixels / 2;
  constexpr float kScale = kBloomGain / (255.0F * kCellPixels * kHalfCell);
  const glm::ivec2 size = canvas.size();
  const int bytes = size.x * 4;

  for (int y = 0; y < size_.y; ++y) {
    column_sums_.assign(size_.x * kCellPixels * 4, 0);
    std::uint16_t* const sums = &column_sums_[kHalfCell * 4];
    const int end = std::min(y * kCellPixels + kHalfCell, size.y);
    for (int row = std::max(y * kCellPixels - kHalfCell, 0); row < end; row += 2) {
      const auto* const source = reinterpret_cast<const std::uint8_t*>(canvas.row(row));
      for (int i = 0; i < bytes; ++i) {
        sums[i] +=
            static_cast<std::uint8_t>(std::max(source[i], kBloomThreshold) - kBloomThreshold);
      }
    }

    for (int x = 0; x < size_.x; ++x) {
      std::array<std::uint16_t, 4> cell{};
      for (int column = x * kCellPixels; column < (x + 1) * kCellPixels; ++column) {
        for (int channel = 0; channel < 4; ++channel) {
          cell[channel] += column_sums_[column * 4 + channel];
        }
      }
      points_[y * size_.x + x] = Colour(cell[2], cell[1], cell[0]) * kScale;
    }
  }
}

void Haze::blur(int stride) {
  const int count = static_cast<int>(points_.size());
  blurred_.resize(points_.size());
  for (int i = 0; i < count; ++i) {
    const Colour before = i >= stride ? points_[i - stride] : Colour(0);
    const Colour after = i + stride < count ? points_[i + stride] : Colour(0);
    blurred_[i] = points_[i] * 0.4F + (before + after) * 0.3F;
  }
  points_.swap(blurred_);
}

HOMING_PIXEL_LOOP void Haze::widen_row(int y, std::vector<Pixel>& row) const {
  row.resize((size_.x - 1) * kCellPixels);
  Pixel left = to_pixel(points_[y * size_.x]);
  for (int x = 0; x + 1 < size_.x; ++x) {
    const Pixel right = to_pixel(points_[y * size_.x + x + 1]);
    for (Pixel i = 0; i < kCellPixels; ++i) {
      // Rounded once, unlike mixed(), so that an even colour stays even.
      const Pixel red_blue = (left & 0xFF00FFU) * (kCellPixels - i) + (right & 0xFF00FFU) * i;
      const Pixel green = (left & 0xFF00U) * (kCellPixels - i) + (right & 0xFF00U) * i;
      row[x * kCellPixels + i] =
          (red_blue / kCellPixels & 0xFF00FFU) | (green / kCellPixels & 0xFF00U);
    }
    left = right;
  }
}

HOMING_PIXEL_LOOP void Haze::draw(Canvas& canvas, Blend blend) {
  const glm::ivec2 size = canvas.size();
  widen_row(0, lower_);
  for (int y = 0; y < size.y; ++y) {
    const auto down = static_cast<std::uint16_t>(y % kCellPixels);
    const auto up = static_cast<std::uint16_t>(kCellPixels - down);
    if (down == 0) {
      upper_.swap(lower_);
      widen_row(y / kCellPixels + 1, lower_);
    }

    const auto* const upper = reinterpret_cast<const std::uint8_t*>(upper_.data());
    const auto* const lower = reinterpret_cast<const std::uint8_t*>(lower_.data());
    auto* const target = reinterpret_cast<std::uint8_t*>(canvas.row(y));
    for (int i = 0; i < size.x * 4; ++i) {
      const auto light = static_cast<std::uint8_t>(
          static_cast<std::uint16_t>(upper[i] * up + lower[i] * down) / kCellPixels);
      target[i] = blend == Blend::cover
                      ? light
                      : target[i] + std::min(light, static_cast<std::uint8_t>(~target[i]));
    }
  }
}

}  // namespace homing::viewer
