#include "viewer/draw/canvas.hpp"

#include <algorithm>

namespace homing::viewer {
namespace {

constexpr const char* kCanvasVertexShader = R"(
  layout(location = 0) in vec3 at;
  layout(location = 1) in vec4 corner_ink;
  layout(location = 2) in vec2 corner_place;
  uniform vec2 size;
  noperspective out vec4 ink;
  noperspective out vec2 place;
  void main() {
    ink = corner_ink;
    place = corner_place;
    gl_Position = vec4((at / vec3(size, 1) * 2 - 1) * vec3(1, -1, -1), 1);
  })";

constexpr const char* kShapeShader = R"(
  noperspective in vec4 ink;
  noperspective in vec2 place;
  out vec4 pixel;
  void main() {
    float inside = max(1 - dot(place, place), 0);
    pixel = ink * (inside * inside * inside);
  })";

constexpr const char* kStampShader = R"(
  noperspective in vec4 ink;
  noperspective in vec2 place;
  uniform sampler2D mask;
  out vec4 pixel;
  void main() { pixel = ink * texelFetch(mask, ivec2(place), 0).a; })";

}  // namespace

Canvas::Canvas()
    : shape_program_(build_program(kCanvasVertexShader, kShapeShader)),
      stamp_program_(build_program(kCanvasVertexShader, kStampShader)) {
  glBindVertexArray(*layout_);
  describe_buffer(buffer_, 0, {3, 4, 2}, 0);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glClearColor(0, 0, 0, 1);
}

void Canvas::start_frame(glm::ivec2 size) {
  size_ = size;
  glViewport(0, 0, size.x, size.y);
  glDepthMask(GL_TRUE);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Canvas::triangle(const Corner& a, const Corner& b, const Corner& c) {
  corners_.insert(corners_.end(), {a, b, c});
}

void Canvas::quad(const Corner& a, const Corner& b, const Corner& c, const Corner& d) {
  corners_.insert(corners_.end(), {a, b, c, a, c, d});
}

void Canvas::line(const LineEnd& from, const LineEnd& to) {
  const glm::vec2 along(to.at - from.at);
  const Spot side = Spot(-along.y, along.x, 0) / std::max(glm::length(along), 1e-6F);
  const auto corner = [side](const LineEnd& end, float way) {
    return Corner{end.at + side * (way * (end.width + 0.25F)), end.ink, {0, way}};
  };
  quad(corner(from, -1), corner(from, 1), corner(to, 1), corner(to, -1));
}

void Canvas::glow(Spot centre, float radius, Colour colour) {
  // One triangle around the circle is half the work of a square, and there may be thousands.
  const auto corner = [&](float x, float y) {
    return Corner{centre + Spot(x, y, 0) * radius, Ink(colour, 0), {x, y}};
  };
  triangle(corner(0, -1.8F), corner(1.56F, 0.9F), corner(-1.56F, 0.9F));
}

void Canvas::rectangle(glm::vec2 corner, glm::vec2 size, Ink ink) {
  const auto at = [&](float x, float y) { return Corner{{corner + glm::vec2(x, y), 1}, ink}; };
  quad(at(0, 0), at(size.x, 0), at(size.x, size.y), at(0, size.y));
}

void Canvas::stamp(const GlObject& texture, glm::vec2 corner, glm::vec2 size, Ink ink) {
  flush();
  for (const float drop : {1.0F, 0.0F}) {
    const Ink shade = drop > 0 ? paint(Colour(0), ink.a * 0.7F) : ink;
    const auto at = [&](float x, float y) {
      return Corner{{corner + glm::vec2(x, y) + drop, 1}, shade, {x, y}};
    };
    quad(at(0, 0), at(size.x, 0), at(size.x, size.y), at(0, size.y));
  }
  glBindTexture(GL_TEXTURE_2D, *texture);
  draw_with(stamp_program_);
}

void Canvas::draw_with(GLuint program) {
  if (corners_.empty()) {
    return;
  }
  glUseProgram(program);
  glUniform2f(glGetUniformLocation(program, "size"), static_cast<float>(size_.x),
              static_cast<float>(size_.y));
  glEnable(GL_BLEND);
  glDisable(GL_CULL_FACE);
  glDepthMask(GL_FALSE);
  glBindVertexArray(*layout_);
  fill_buffer(GL_ARRAY_BUFFER, buffer_, corners_, GL_STREAM_DRAW);
  glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(corners_.size()));
  corners_.clear();
}

}  // namespace homing::viewer
