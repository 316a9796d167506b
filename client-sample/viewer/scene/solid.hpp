#pragma once

#include "viewer/scene/camera.hpp"
#include "viewer/scene/models.hpp"

namespace homing::viewer {

/// A model in the graphics card's memory. One call draws all its copies.
class Solid {
 public:
  explicit Solid(const Model& model);

  /// Adds a copy to the next draw, unless it is out of view.
  void add(const Camera& camera, const Pose& pose, glm::vec3 scale, Colour tint);

  /// Needs the solid shader to be in use.
  void draw();

 private:
  struct Copy {
    glm::vec3 offset;  ///< From the eye, so that what is near keeps its precision in a large arena.
    glm::mat3 axes;
    Colour tint;
  };

  std::vector<Copy> copies_;
  glm::vec3 centre_{0};
  float reach_ = 0;
  GLsizei index_count_;
  bool two_sided_;
  GlObject layout_{glGenVertexArrays, glDeleteVertexArrays};
  GlObject vertex_buffer_{glGenBuffers, glDeleteBuffers};
  GlObject index_buffer_{glGenBuffers, glDeleteBuffers};
  GlObject copy_buffer_{glGenBuffers, glDeleteBuffers};
};

struct Lighting {
  Colour fog{0};
  float fog_distance = 100;  ///< Where solids are half lost in it.
  float grain = 1;           ///< Stone is mottled in cubes of this edge.

  /// Its shadow falls straight down on stone, so that a pilot can judge the ship's height.
  Sphere caster{.centre = {0, -1e6F, 0}};
};

GLuint build_solid_shader();
void use_solid_shader(GLuint program, const Camera& camera, const Lighting& lighting);

}  // namespace homing::viewer
