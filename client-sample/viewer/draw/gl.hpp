#pragma once

// The little of OpenGL 3.3 that is the same for everything drawn. All of it needs an open Window.

#include <epoxy/gl.h>

#include <initializer_list>
#include <vector>

namespace homing::viewer {

/// Owns a buffer, a vertex array or a texture.
class GlObject {
 public:
  GlObject(PFNGLGENBUFFERSPROC make, PFNGLDELETEBUFFERSPROC destroy) : destroy_(destroy) {
    make(1, &name_);
  }
  ~GlObject() { destroy_(1, &name_); }
  GlObject(const GlObject&) = delete;
  GlObject& operator=(const GlObject&) = delete;

  GLuint operator*() const { return name_; }

 private:
  GLuint name_ = 0;
  PFNGLDELETEBUFFERSPROC destroy_;
};

/// Throws std::runtime_error if the driver refuses it.
GLuint build_program(const char* vertex_source, const char* fragment_source);

/// Feeds a shader's inputs, from `location` up, from a buffer of structs. Each member of the struct
/// is that many `floats`. `divisor` is 0 for a struct per vertex, and 1 for one per instance.
void describe_buffer(const GlObject& buffer, GLuint location, std::initializer_list<int> floats,
                     GLuint divisor);

template <typename Item>
void fill_buffer(GLenum target, const GlObject& buffer, const std::vector<Item>& items,
                 GLenum usage) {
  glBindBuffer(target, *buffer);
  glBufferData(target, items.size() * sizeof(Item), items.data(), usage);
}

}  // namespace homing::viewer
