#include "viewer/scene/models.hpp"

#include <glm/geometric.hpp>
#include <random>

namespace homing::viewer {
namespace {

using glm::vec3;

constexpr Paint kHullPaint{{0.6F, 0.63F, 0.69F}, 0.08F};
constexpr Paint kDarkPaint{{0.26F, 0.29F, 0.37F}, 0.05F};
constexpr Paint kTrimPaint{{1, 1, 1}, 0.95F, 0.3F};
constexpr Paint kGlassPaint{{0.05F, 0.1F, 0.2F}, 0.4F, 0.5F};
constexpr Colour kStoneColour{0.42F, 0.42F, 0.47F};

void add_face(Model& model, std::array<vec3, 4> corners, vec3 inside, const Paint& paint) {
  if (glm::dot(face_normal(corners), corners[0] + corners[2] - 2.0F * inside) < 0) {
    std::swap(corners[1], corners[3]);
  }
  model.push_back({corners, paint});
}

/// A diamond-shaped cut through a part, and the paint from there to the next.
struct Section {
  vec3 centre;
  float scale;
  Paint paint{};
};

/// Stretches a skin over `sections`, whose half-diagonals are `u` and `v` times their scale.
void loft(Model& model, vec3 u, vec3 v, const std::vector<Section>& sections) {
  const auto ring = [&](const Section& at) {
    return std::array{at.centre + u * at.scale, at.centre + v * at.scale, at.centre - u * at.scale,
                      at.centre - v * at.scale};
  };
  for (std::size_t i = 0; i + 1 < sections.size(); ++i) {
    const auto from = ring(sections[i]);
    const auto to = ring(sections[i + 1]);
    const vec3 inside = (sections[i].centre + sections[i + 1].centre) / 2.0F;
    for (std::size_t side = 0; side < 4; ++side) {
      const std::size_t next = (side + 1) % 4;
      add_face(model, {from[side], from[next], to[next], to[side]}, inside, sections[i].paint);
    }
  }
  if (sections.back().scale > 0) {
    add_face(model, ring(sections.back()), sections.front().centre, sections.back().paint);
  }
}

Model build_fighter() {
  Model model;
  loft(model, {0.3F, 0, 0}, {0, 0.2F, 0},
       {{{0, -0.03F, 1.6F}, 0, kTrimPaint},
        {{0, -0.02F, 1.1F}, 0.4F, kHullPaint},
        {{0, 0, -0.2F}, 1, kHullPaint},
        {{0, 0, -0.85F}, 0.6F, kDarkPaint}});
  loft(model, {0.12F, 0, 0}, {0, 0.12F, 0},
       {{{0, 0.1F, 0.75F}, 0, kGlassPaint},
        {{0, 0.17F, 0.2F}, 1, kGlassPaint},
        {{0, 0.18F, -0.4F}, 0}});
  for (const float side : {-1.0F, 1.0F}) {
    loft(model, {0, 0, 0.7F}, {0, 0.06F, 0},
         {{{0.15F * side, 0, -0.05F}, 1, kHullPaint},
          {{1.0F * side, -0.08F, -0.55F}, 0.42F, kTrimPaint},
          {{1.3F * side, -0.11F, -0.73F}, 0.22F, kTrimPaint}});
    loft(model, {0.15F, 0, 0}, {0, 0.15F, 0},
         {{{0.42F * side, 0, 0.25F}, 0, kDarkPaint},
          {{0.42F * side, 0, -0.3F}, 1, kDarkPaint},
          {{0.42F * side, 0, -0.95F}, 0.85F, kTrimPaint}});
    loft(model, {0, 0, 0.3F}, {0.03F, 0, 0},
         {{{0.42F * side, 0.1F, -0.55F}, 1, kHullPaint},
          {{0.56F * side, 0.42F, -0.82F}, 0.55F, kTrimPaint},
          {{0.63F * side, 0.58F, -0.96F}, 0.3F, kTrimPaint}});
    loft(model, {0.04F, 0, 0}, {0, 0.04F, 0},
         {{{1.3F * side, -0.11F, 0.2F}, 0, kDarkPaint},
          {{1.3F * side, -0.11F, -0.95F}, 1, kDarkPaint}});
  }
  return model;
}

Model build_drone() {
  Model model;
  loft(model, {0.55F, 0, 0}, {0, 0.55F, 0},
       {{{0, 0, 1.2F}, 0, kHullPaint},
        {{0, 0, 0.15F}, 1, kTrimPaint},
        {{0, 0, -0.1F}, 1, kDarkPaint},
        {{0, 0, -0.9F}, 0.4F, kTrimPaint}});
  for (const vec3 out : {vec3(1, 1, 0), vec3(1, -1, 0), vec3(-1, 1, 0), vec3(-1, -1, 0)}) {
    loft(model, {0, 0, 0.45F}, vec3(-out.y, out.x, 0) * 0.04F,
         {{out * 0.2F - vec3(0, 0, 0.2F), 1, kHullPaint},
          {out * 0.65F - vec3(0, 0, 0.5F), 0.6F, kTrimPaint},
          {out * 0.9F - vec3(0, 0, 0.9F), 0}});
  }
  return model;
}

Model build_missile() {
  Model model;
  loft(model, {0.17F, 0, 0}, {0, 0.17F, 0},
       {{{0, 0, 1}, 0, kTrimPaint},
        {{0, 0, 0.5F}, 1, kHullPaint},
        {{0, 0, -0.55F}, 1, kTrimPaint},
        {{0, 0, -1}, 2, kDarkPaint}});
  return model;
}

/// A slightly different stone for each face, so that a surface shows its shape and its distance.
Paint stone_paint(std::minstd_rand& random) {
  return {kStoneColour * (0.92F + static_cast<float>(random() % 17) / 100)};
}

void add_ball_faces(Model& model, vec3 a, vec3 b, vec3 c, int splits, std::minstd_rand& random) {
  if (splits == 0) {
    add_face(model, {a, b, c, c}, vec3(0), stone_paint(random));
    return;
  }
  const vec3 ab = glm::normalize(a + b);
  const vec3 bc = glm::normalize(b + c);
  const vec3 ca = glm::normalize(c + a);
  add_ball_faces(model, a, ab, ca, splits - 1, random);
  add_ball_faces(model, b, bc, ab, splits - 1, random);
  add_ball_faces(model, c, ca, bc, splits - 1, random);
  add_ball_faces(model, ab, bc, ca, splits - 1, random);
}

Model build_ball(int splits) {
  Model model;
  std::minstd_rand random;
  for (const float x : {-1.0F, 1.0F}) {
    for (const float y : {-1.0F, 1.0F}) {
      for (const float z : {-1.0F, 1.0F}) {
        add_ball_faces(model, {x, 0, 0}, {0, y, 0}, {0, 0, z}, splits, random);
      }
    }
  }
  return model;
}

Model build_cube(int panels) {
  Model model;
  std::minstd_rand random;
  for (int side = 0; side < 6; ++side) {
    const auto corner = [&](int u, int v) {
      vec3 point(side < 3 ? 1 : -1);
      point[(side + 1) % 3] = 2.0F * static_cast<float>(u) / static_cast<float>(panels) - 1;
      point[(side + 2) % 3] = 2.0F * static_cast<float>(v) / static_cast<float>(panels) - 1;
      return point;
    };
    for (int u = 0; u < panels; ++u) {
      for (int v = 0; v < panels; ++v) {
        add_face(model, {corner(u, v), corner(u + 1, v), corner(u + 1, v + 1), corner(u, v + 1)},
                 vec3(0), stone_paint(random));
      }
    }
  }
  return model;
}

}  // namespace

glm::vec3 face_normal(const std::array<glm::vec3, 4>& corners) {
  return glm::cross(corners[2] - corners[0], corners[3] - corners[1]);
}

const Model& fighter_model() {
  static const Model model = build_fighter();
  return model;
}

const Model& drone_model() {
  static const Model model = build_drone();
  return model;
}

const Model& missile_model() {
  static const Model model = build_missile();
  return model;
}

const Model& ball_model(float pixels) {
  static const std::array models{build_ball(1), build_ball(2), build_ball(3)};
  return models[(pixels > 10 ? 1 : 0) + (pixels > 36 ? 1 : 0)];
}

const Model& cube_model(float pixels) {
  static const std::array models{build_cube(1), build_cube(4)};
  return models[pixels > 24 ? 1 : 0];
}

}  // namespace homing::viewer
