#pragma once

#include <SDL.h>

#include <string>

#include "viewer/draw/canvas.hpp"
#include "viewer/draw/owned.hpp"

namespace homing::viewer {

bool is_enter(const SDL_Event& event);

/// A resizable SDL window that shows a canvas. Enter starts SDL's text input.
class Window {
 public:
  /// Throws std::runtime_error if it cannot be opened, or if nobody could see it and
  /// `may_be_unseen` is false.
  explicit Window(bool may_be_unseen);

  /// The window's size, or a whole fraction of it if it is too large to fill sixty times a second.
  [[nodiscard]] glm::ivec2 canvas_size() const;

  [[nodiscard]] glm::vec2 to_canvas(glm::ivec2 window_point) const;

  void set_title(const std::string& title);
  void show(Canvas& canvas);

 private:
  struct Video {
    Video();
    ~Video() { SDL_Quit(); }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
  };

  [[nodiscard]] glm::ivec2 size() const;

  Video video_;
  Owned<SDL_Window, SDL_DestroyWindow> window_;
};

}  // namespace homing::viewer
