#include "viewer/scene/solid.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr const char* kSolidVertexShader = R"(
  layout(location = 0) in vec3 corner;
  layout(location = 1) in vec3 own_colour;
  layout(location = 2) in vec3 material;  // Its tint, glow and stone.
  layout(location = 3) in vec3 centre;
  layout(location = 4) in mat3 axes;
  layout(location = 7) in vec3 tint;
  uniform mat4 lens;
  out vec3 offset;
  out vec3 colour;
  flat out vec2 finish;
  void main() {
    offset = centre + axes * corner;
    colour = mix(own_colour, tint, material.x);
    finish = material.yz;
    gl_Position = lens * vec4(offset, 1);
  })";

constexpr const char* kSolidFragmentShader = R"(
  in vec3 offset;
  in vec3 colour;
  flat in vec2 finish;
  uniform vec3 eye, sunward, fog;
  uniform float fog_distance, grain;
  uniform vec4 caster;  // Its offset, and its radius.
  out vec4 pixel;
  void main() {
    // This normal faces the eye from either side of a triangle.
    vec3 normal = normalize(cross(dFdy(offset), dFdx(offset)));
    float away = length(offset);
    float facing = -dot(normal, offset) / away;

    float cell = fract(dot(floor((eye + offset) / grain + 0.37), vec3(0.137, 0.419, 0.731)));
    float mottle = (fract(cell * cell * 47) - 0.5) * max(0.13 - away / (grain * 500), 0);
    vec3 rock = vec3(1, 0.98, 1.05) * min(colour.g, 0.55);
    vec3 stone = mix(rock, colour, smoothstep(0.62, 0.85, normal.y));
    vec2 aside = (offset.xz - caster.xz) / caster.w;
    float shadow = clamp(1 - dot(aside, aside), 0, 0.5) * step(offset.y, caster.y);
    vec3 surface = mix(colour, stone * (1 + mottle - shadow), finish.y);

    vec3 light = vec3(1, 0.9, 0.78) * max(dot(normal, sunward), 0) + finish.x +
                 (vec3(0.17, 0.19, 0.23) + 0.3 * fog) * (1 + 0.3 * normal.y + facing);
    float edge = (1 - facing) * (1 - facing) * (1 - finish.y);
    float lost = away * away / (away * away + fog_distance * fog_distance);
    pixel = vec4(mix(surface * light + vec3(0.04, 0.09, 0.15) * edge, fog, lost), 1);
  })";

}  // namespace

Solid::Solid(const Model& model)
    : index_count_(static_cast<GLsizei>(model.indices.size())), two_sided_(model.two_sided) {
  for (const Model::Vertex& vertex : model.vertices) {
    centre_ += vertex.at / static_cast<float>(model.vertices.size());
  }
  for (const Model::Vertex& vertex : model.vertices) {
    reach_ = std::max(reach_, glm::distance(vertex.at, centre_));
  }
  glBindVertexArray(*layout_);
  fill_buffer(GL_ARRAY_BUFFER, vertex_buffer_, model.vertices, GL_STATIC_DRAW);
  fill_buffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer_, model.indices, GL_STATIC_DRAW);
  describe_buffer(vertex_buffer_, 0, {3, 3, 3}, 0);
  describe_buffer(copy_buffer_, 3, {3, 3, 3, 3, 3}, 1);
}

void Solid::add(const Camera& camera, const Pose& pose, glm::vec3 scale, Colour tint) {
  const glm::mat3 turn = glm::mat3_cast(pose.rotation);
  const glm::mat3 axes(turn[0] * scale.x, turn[1] * scale.y, turn[2] * scale.z);
  if (camera.sees(camera.to_view(pose.position + axes * centre_),
                  reach_ * std::max({scale.x, scale.y, scale.z}))) {
    copies_.push_back({pose.position - camera.eye(), axes, tint});
  }
}

void Solid::draw() {
  if (copies_.empty()) {
    return;
  }
  // Nearest first, so that what they hide is never shaded.
  std::ranges::sort(copies_, {}, [](const Copy& copy) { return glm::length(copy.offset); });
  (two_sided_ ? glDisable : glEnable)(GL_CULL_FACE);
  glBindVertexArray(*layout_);
  fill_buffer(GL_ARRAY_BUFFER, copy_buffer_, copies_, GL_STREAM_DRAW);
  glDrawElementsInstanced(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr,
                          static_cast<GLsizei>(copies_.size()));
  copies_.clear();
}

GLuint build_solid_shader() {
  return build_program(kSolidVertexShader, kSolidFragmentShader);
}

void use_solid_shader(GLuint program, const Camera& camera, const Lighting& lighting) {
  const auto uniform = [program](const char* name) { return glGetUniformLocation(program, name); };
  glUseProgram(program);
  glUniformMatrix4fv(uniform("lens"), 1, GL_FALSE, glm::value_ptr(camera.lens()));
  glUniform3fv(uniform("eye"), 1, glm::value_ptr(camera.eye()));
  glUniform3fv(uniform("sunward"), 1, glm::value_ptr(kSunward));
  glUniform3fv(uniform("fog"), 1, glm::value_ptr(lighting.fog));
  glUniform1f(uniform("fog_distance"), lighting.fog_distance);
  glUniform1f(uniform("grain"), lighting.grain);
  const glm::vec4 caster(lighting.caster.centre - camera.eye(), lighting.caster.radius);
  glUniform4fv(uniform("caster"), 1, glm::value_ptr(caster));
  glFrontFace(GL_CW);  // The world's axes are left-handed.
  glDisable(GL_BLEND);
  glDepthMask(GL_TRUE);
}

}  // namespace homing::viewer
