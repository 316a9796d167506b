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

GLuint build_solid_shader();

/// Solids are half lost in `fog` at `fog_distance`. Stone is mottled in cubes of `grain` metres.
void use_solid_shader(GLuint program, const Camera& camera, Colour fog, float fog_distance,
                      float grain);

}  // namespace homing::viewer
