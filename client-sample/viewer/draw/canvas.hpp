#pragma once

#include <glm/glm.hpp>

#include "viewer/draw/gl.hpp"

namespace homing::viewer {

/// Red, green and blue, from 0 to 1.
using Colour = glm::vec3;

/// A colour to add, and the share of what is there to cover. Light covers nothing.
using Ink = glm::vec4;

inline Ink paint(Colour colour, float opacity) {
  return Ink(colour, 1) * opacity;
}

/// A pixel's x and y, and a nearness from 0 at the sky to 1 in front of all solids.
using Spot = glm::vec3;

struct LineEnd {
  Spot at;
  Ink ink;
  float width = 1;  ///< In pixels.
};

/// Gathers all that is flat or made of light into one draw call. Solids hide it; it hides nothing.
class Canvas {
 public:
  struct Corner {
    Spot at;
    Ink ink;
    glm::vec2 place{0};  ///< The ink fades to nothing at a length of 1. For a stamp, its texel.
  };

  Canvas();

  /// Clears the window.
  void start_frame(glm::ivec2 size);
  [[nodiscard]] glm::ivec2 size() const { return size_; }

  void triangle(const Corner& a, const Corner& b, const Corner& c);
  void line(const LineEnd& from, const LineEnd& to);
  void glow(Spot centre, float radius, Colour colour);
  void rectangle(glm::vec2 corner, glm::vec2 size, Ink ink);

  /// Paints through a texture's alpha, over a shadow.
  void stamp(const GlObject& texture, glm::vec2 corner, glm::vec2 size, Ink ink);

  /// Draws what has been gathered.
  void flush() { draw_with(shape_program_); }

 private:
  void quad(const Corner& a, const Corner& b, const Corner& c, const Corner& d);
  void draw_with(GLuint program);

  glm::ivec2 size_{1};
  std::vector<Corner> corners_;
  GLuint shape_program_;
  GLuint stamp_program_;
  GlObject layout_{glGenVertexArrays, glDeleteVertexArrays};
  GlObject buffer_{glGenBuffers, glDeleteBuffers};
};

}  // namespace homing::viewer
