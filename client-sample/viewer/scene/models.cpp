#include "viewer/scene/models.hpp"

#include <array>
#include <unordered_map>

namespace homing::viewer {
namespace {

using glm::vec3;

constexpr Material kHull{{0.6F, 0.63F, 0.69F}, 0.08F};
constexpr Material kDark{{0.26F, 0.29F, 0.37F}, 0.05F};
constexpr Material kTrim{{1, 1, 1}, 0.95F, 0.3F};
constexpr Material kGlass{{0.05F, 0.1F, 0.2F}, 0.4F, 0.5F};
constexpr Material kStone{{0.46F, 0.47F, 0.53F}, 0.1F, 0, 1};
constexpr int kTilesAcross = 12;

/// A diamond-shaped cut through a part, and the material from there to the next.
struct Section {
  vec3 centre;
  float scale;
  Material material = kDark;
};

/// Skins `sections`, whose half-diagonals are `u` and `v` times their scale.
struct Part {
  vec3 u;
  vec3 v;
  std::vector<Section> sections;
};

void add_face(Model& model, std::array<vec3, 3> corners, vec3 inside, const Material& material) {
  const auto& [a, b, c] = corners;
  if (glm::dot(glm::cross(b - a, c - a), a - inside) < 0) {
    std::swap(corners[1], corners[2]);
  }
  for (const vec3 corner : corners) {
    model.indices.push_back(model.vertices.size());
    model.vertices.push_back({corner, material});
  }
}

void add_part(Model& model, const Part& part, vec3 mirror) {
  const std::array ways{part.u, part.v, -part.u, -part.v, part.u};
  const auto corner = [&](const Section& at, int side) {
    return (at.centre + ways[side] * at.scale) * mirror;
  };
  for (std::size_t i = 0; i + 1 < part.sections.size(); ++i) {
    const Section& from = part.sections[i];
    const Section& to = part.sections[i + 1];
    const vec3 inside = (from.centre + to.centre) / 2.0F * mirror;
    for (int side = 0; side < 4; ++side) {
      const std::array rim{corner(from, side), corner(from, side + 1), corner(to, side + 1),
                           corner(to, side)};
      add_face(model, {rim[0], rim[1], rim[2]}, inside, from.material);
      add_face(model, {rim[0], rim[2], rim[3]}, inside, from.material);
      if (i == 0 && from.scale > 0) {
        add_face(model, {rim[0], rim[1], from.centre * mirror}, inside, from.material);
      }
      if (i + 2 == part.sections.size() && to.scale > 0) {
        add_face(model, {rim[2], rim[3], to.centre * mirror}, inside, to.material);
      }
    }
  }
}

/// A part that starts off the centre line is made on both sides.
Model assemble(const std::vector<Part>& parts) {
  Model model;
  for (const Part& part : parts) {
    add_part(model, part, {1, 1, 1});
    if (part.sections.front().centre.x != 0) {
      add_part(model, part, {-1, 1, 1});
    }
  }
  return model;
}

void add_ball_faces(Model& model, vec3 a, vec3 b, vec3 c, int splits) {
  if (splits == 0) {
    add_face(model, {a, b, c}, vec3(0), {kStone.colour, kStone.tint});
    return;
  }
  const vec3 ab = glm::normalize(a + b);
  const vec3 bc = glm::normalize(b + c);
  const vec3 ca = glm::normalize(c + a);
  add_ball_faces(model, a, ab, ca, splits - 1);
  add_ball_faces(model, b, bc, ab, splits - 1);
  add_ball_faces(model, c, ca, bc, splits - 1);
  add_ball_faces(model, ab, bc, ca, splits - 1);
}

/// From grass at 0, through earth, to snow at 1.
Material ground_at(float height) {
  const Colour low = glm::mix(Colour(0.2F, 0.36F, 0.24F), Colour(0.5F, 0.44F, 0.32F),
                              glm::smoothstep(0.1F, 0.6F, height));
  return {glm::mix(low, Colour(0.85F, 0.87F, 0.92F), glm::smoothstep(0.65F, 0.9F, height)), 0, 0,
          1};
}

}  // namespace

// clang-format off
Model jet_model() {
  return assemble({
      {{.3, 0, 0}, {0, .2, 0}, {{{0, -.03, 1.6}, 0, kTrim}, {{0, -.02, 1.1}, .4, kHull},
                                {{0, 0, -.2}, 1, kHull}, {{0, 0, -.85}, .6}}},
      {{.12, 0, 0}, {0, .12, 0}, {{{0, .1, .75}, 0, kGlass}, {{0, .17, .2}, 1, kGlass},
                                  {{0, .18, -.4}, 0}}},
      {{0, 0, .7}, {0, .06, 0}, {{{.15, 0, -.05}, 1, kHull}, {{1, -.08, -.55}, .42, kTrim},
                                 {{1.3, -.11, -.73}, .22, kTrim}}},
      {{.15, 0, 0}, {0, .15, 0}, {{{.42, 0, .25}, 0}, {{.42, 0, -.3}, 1},
                                  {{.42, 0, -.95}, .85, kTrim}}},
      {{0, 0, .3}, {.03, 0, 0}, {{{.42, .1, -.55}, 1, kHull}, {{.56, .42, -.82}, .55, kTrim},
                                 {{.63, .58, -.96}, .3, kTrim}}},
      {{.04, 0, 0}, {0, .04, 0}, {{{1.3, -.11, .2}, 0}, {{1.3, -.11, -.95}, 1}}}});
}

Model mech_model() {
  return assemble({
      {{.55, 0, 0}, {0, 0, .42}, {{{0, -.2, 0}, .55}, {{0, .05, 0}, .5, kHull},
                                  {{0, .55, 0}, 1, kHull}, {{0, .75, 0}, .5}}},
      {{.17, 0, 0}, {0, 0, .22}, {{{0, .72, .08}, 1, kGlass}, {{0, 1, .08}, .6, kTrim}}},
      {{.17, .15, 0}, {-.17, .15, 0}, {{{.68, .62, .35}, .9, kHull}, {{.68, .62, -.05}, 1, kTrim},
                                       {{.68, .62, -.3}, .9, kHull}}},
      {{.11, 0, 0}, {0, .11, 0}, {{{.7, .25, .9}, .5}, {{.7, .25, -.2}, 1}}},
      {{.12, .22, 0}, {-.12, .22, 0}, {{{.2, .35, -.1}, 1}, {{.2, .3, -.5}, .7, kTrim}}},
      {{.17, 0, 0}, {0, 0, .2}, {{{.25, -.1, 0}, 1, kHull}, {{.38, -.45, .2}, 1, kTrim},
                                 {{.42, -.85, -.1}, .6}, {{.44, -1, 0}, 1.5}}}});
}

Model gunship_model() {
  return assemble({
      {{.36, .24, 0}, {-.36, .24, 0}, {{{0, -.1, 1.2}, .4, kGlass}, {{0, 0, .6}, 1, kHull},
                                       {{0, 0, -.3}, 1.1, kTrim}, {{0, 0, -.45}, 1.1, kHull},
                                       {{0, .05, -1}, .5}}},
      {{0, 0, .35}, {0, .08, 0}, {{{.3, 0, -.1}, 1}, {{.85, 0, -.2}, .8}}},
      {{.2, .2, 0}, {-.2, .2, 0}, {{{.9, 0, .6}, .6, kTrim}, {{.9, 0, .3}, 1, kHull},
                                   {{.9, 0, -.6}, 1}, {{.9, 0, -.9}, .7, kTrim}}},
      {{.22, 0, 0}, {0, 0, .25}, {{{0, .2, 0}, 1}, {{0, .48, 0}, .7, kTrim}}},
      {{.04, 0, 0}, {0, .04, 0}, {{{.08, .4, .9}, 1}, {{.08, .4, 0}, 1}}}});
}

Model drone_model() {
  std::vector<Part> parts{
      {{.55, 0, 0}, {0, .55, 0}, {{{0, 0, 1.2}, 0, kHull}, {{0, 0, .15}, 1, kTrim},
                                  {{0, 0, -.1}, 1}, {{0, 0, -.9}, .4, kTrim}}}};
  for (const float up : {-1.0F, 1.0F}) {
    parts.push_back({{0, 0, .45}, {-.04 * up, .04, 0}, {{{.2, .2 * up, -.2}, 1, kHull},
                     {{.65, .65 * up, -.5}, .6, kTrim}, {{.9, .9 * up, -.9}, 0}}});
  }
  return assemble(parts);
}

Model missile_model() {
  return assemble({{{.17, 0, 0}, {0, .17, 0}, {{{0, 0, 1}, 0, kTrim}, {{0, 0, .5}, 1, kHull},
                                               {{0, 0, -.55}, 1, kTrim}, {{0, 0, -1}, 2}}}});
}
// clang-format on

Model cube_model() {
  Model cube =
      assemble({{{1, 1, 0}, {-1, 1, 0}, {{{0, 0, 1}, 1, kStone}, {{0, 0, -1}, 1, kStone}}}});
  for (auto& [at, material] : cube.vertices) {
    material.colour *= 0.8F + 0.4F * at.y;  // Or faces that look the same way would run together.
  }
  return cube;
}

Model ball_model(int splits) {
  Model model;
  for (unsigned octant = 0; octant < 8; ++octant) {
    const auto way = [octant](unsigned bit) { return (octant & bit) != 0 ? 1 : -1; };
    add_ball_faces(model, {way(1), 0, 0}, {0, way(2), 0}, {0, 0, way(4)}, splits);
  }
  return model;
}

std::vector<Model> terrain_models(const LevelMesh& mesh) {
  vec3 low(INFINITY);
  vec3 high(-INFINITY);
  for (const vec3 vertex : mesh.vertices) {
    low = glm::min(low, vertex);
    high = glm::max(high, vertex + 0.01F);
  }
  std::vector<Model> tiles(kTilesAcross * kTilesAcross, {.two_sided = true});
  std::vector<std::unordered_map<std::uint32_t, std::uint32_t>> places(tiles.size());
  for (const auto& triangle : mesh.triangles) {
    const vec3 share = (mesh.vertices[triangle[0]] - low) / (high - low);
    const glm::ivec3 cell =
        glm::clamp(glm::ivec3(share * float{kTilesAcross}), 0, kTilesAcross - 1);
    const int tile = cell.x * kTilesAcross + cell.z;
    for (const std::uint32_t index : triangle) {
      const auto [place, is_new] = places[tile].try_emplace(index, tiles[tile].vertices.size());
      if (is_new) {
        const vec3 at = mesh.vertices[index];
        tiles[tile].vertices.push_back({at, ground_at((at.y - low.y) / (high.y - low.y))});
      }
      tiles[tile].indices.push_back(place->second);
    }
  }
  std::erase_if(tiles, [](const Model& tile) { return tile.indices.empty(); });
  return tiles;
}

}  // namespace homing::viewer
