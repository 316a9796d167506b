#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/ext/vector_float3.hpp>

// Marks a loop over rows of pixels, to be compiled a second time for wider vectors.
// Clang would need the attribute on each declaration too.
#if defined(HOMING_FUNCTION_CLONES) && !defined(__clang__)
#define HOMING_PIXEL_LOOP [[gnu::target_clones("avx2", "default")]]
#else
#define HOMING_PIXEL_LOOP
#endif

namespace homing::viewer {

/// Red, green and blue, from 0 to 1.
using Colour = glm::vec3;

/// 0x00RRGGBB. The functions below work on all three channels at once.
using Pixel = std::uint32_t;

constexpr Pixel kFullShare = 256;

inline Pixel to_pixel(Colour colour) {
  const Colour bytes = glm::clamp(colour, 0.0F, 1.0F) * 255.0F;
  return static_cast<Pixel>(bytes.r) << 16U | static_cast<Pixel>(bytes.g) << 8U |
         static_cast<Pixel>(bytes.b);
}

/// `share` is at most kFullShare.
constexpr Pixel dimmed(Pixel pixel, Pixel share) {
  return ((pixel & 0xFF00FFU) * share >> 8U & 0xFF00FFU) |
         ((pixel & 0xFF00U) * share >> 8U & 0xFF00U);
}

constexpr Pixel mixed(Pixel below, Pixel above, Pixel share) {
  return dimmed(below, kFullShare - share) + dimmed(above, share);
}

/// Saturates. The lowest bit of each channel of `b` is ignored, to make room for the carries.
constexpr Pixel added(Pixel a, Pixel b) {
  const Pixel sum = (a & 0xFEFEFEU) + (b & 0xFEFEFEU);
  const Pixel carries = sum & 0x1010100U;
  return (sum & 0xFEFEFEU) | (a & 0x010101U) | (carries - (carries >> 8U));
}

}  // namespace homing::viewer
