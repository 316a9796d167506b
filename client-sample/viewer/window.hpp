#pragma once

#include <SDL.h>

#include <glm/glm.hpp>
#include <string>
#include <vector>

#include "viewer/draw/owned.hpp"

namespace homing::viewer {

bool is_enter(const SDL_Event& event);

/// A resizable SDL window with an OpenGL 3.3 context. Enter starts SDL's text input.
class Window {
 public:
  /// Throws std::runtime_error if it cannot be opened, or if nobody could see it and
  /// `may_be_unseen` is false.
  explicit Window(bool may_be_unseen);

  [[nodiscard]] glm::ivec2 size() const;
  void set_title(const std::string& title);

  // These two read what has been drawn and not yet shown. Rows run from the top.
  [[nodiscard]] std::vector<glm::u8vec3> pixels() const;
  void save_png(const std::string& path) const;

  void show() { SDL_GL_SwapWindow(window_.get()); }

 private:
  struct Video {
    Video();
    ~Video() { SDL_Quit(); }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
  };

  bool open(int samples);

  Video video_;
  Owned<SDL_Window, SDL_DestroyWindow> window_;
  Owned<void, SDL_GL_DeleteContext> context_;
};

}  // namespace homing::viewer
