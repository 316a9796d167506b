#pragma once

#include "homing/specs.hpp"
#include "viewer/draw/canvas.hpp"

namespace homing::viewer {

struct Material {
  Colour colour{1};
  float tint = 0;   ///< How much of it is the owner's colour instead.
  float glow = 0;   ///< How bright it is without the sun.
  float stone = 0;  ///< 1 is mottled, and bare rock where it is steep.
};

/// Triangles, which the shader lights by their slope, so a vertex needs no normal.
struct Model {
  struct Vertex {
    glm::vec3 at;
    Material material;
  };

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  bool two_sided = false;
};

// Each is about 1 in radius, with its nose along +Z. The cube runs from -1 to 1.
Model jet_model();
Model mech_model();
Model gunship_model();
Model drone_model();
Model missile_model();
Model cube_model();
Model ball_model(int splits);

/// A level's mesh, coloured by height, in tiles so that those out of view can be skipped.
std::vector<Model> terrain_models(const LevelMesh& mesh);

}  // namespace homing::viewer
