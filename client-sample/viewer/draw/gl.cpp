#include "viewer/draw/gl.hpp"

#include <array>
#include <numeric>
#include <stdexcept>
#include <string>

namespace homing::viewer {

GLuint build_program(const char* vertex_source, const char* fragment_source) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] : {std::pair(GL_VERTEX_SHADER, vertex_source),
                                      std::pair(GL_FRAGMENT_SHADER, fragment_source)}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, std::array{"#version 330 core\n", source}.data(), nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 1024> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    throw std::runtime_error(std::string("the OpenGL driver refused a shader: ") + log.data());
  }
  return program;
}

void describe_buffer(const GlObject& buffer, GLuint location, std::initializer_list<int> floats,
                     GLuint divisor) {
  const int stride = std::reduce(floats.begin(), floats.end()) * int{sizeof(float)};
  std::size_t offset = 0;
  glBindBuffer(GL_ARRAY_BUFFER, *buffer);
  for (const int count : floats) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const auto* const start = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, stride, start);
    glVertexAttribDivisor(location, divisor);
    glEnableVertexAttribArray(location++);
    offset += count * sizeof(float);
  }
}

}  // namespace homing::viewer
