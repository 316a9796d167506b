#include "viewer/window.hpp"

#include <stdexcept>
#include <string_view>

namespace homing::viewer {
namespace {

constexpr glm::ivec2 kFirstSize{1280, 720};
constexpr glm::ivec2 kLeastSize{560, 360};
constexpr int kMaxCanvasPixels = 2560 * 1600;

[[noreturn]] void fail_to_open(const std::string& reason) {
  throw std::runtime_error("cannot open a window: " + reason + "; --print needs no display");
}

/// SDL drops text while text input is off. Starting it only when the frame reads Enter would lose
/// the letters that were typed since.
int start_text_on_enter(void* /*context*/, SDL_Event* event) {
  if (is_enter(*event) && SDL_IsTextInputActive() == SDL_FALSE) {
    SDL_StartTextInput();
  }
  return 0;
}

}  // namespace

bool is_enter(const SDL_Event& event) {
  return event.type == SDL_KEYDOWN && event.key.repeat == 0 &&
         (event.key.keysym.sym == SDLK_RETURN || event.key.keysym.sym == SDLK_KP_ENTER);
}

Window::Video::Video() {
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    fail_to_open(SDL_GetError());
  }
}

Window::Window(bool may_be_unseen) {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  const bool unseen = driver == "offscreen" || driver == "dummy";
  if (unseen && !may_be_unseen && SDL_getenv("SDL_VIDEODRIVER") == nullptr) {
    fail_to_open("there is no display");
  }
  // Left alone, SDL copies the picture through OpenGL, which is slow without a GPU.
  if (unseen || driver == "x11") {
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  }

  window_.reset(SDL_CreateWindow("homing", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 kFirstSize.x, kFirstSize.y, SDL_WINDOW_RESIZABLE));
  if (!window_) {
    fail_to_open(SDL_GetError());
  }
  SDL_SetWindowMinimumSize(window_.get(), kLeastSize.x, kLeastSize.y);
  SDL_StopTextInput();
  SDL_AddEventWatch(start_text_on_enter, nullptr);
}

glm::ivec2 Window::size() const {
  glm::ivec2 size(0);
  SDL_GetWindowSize(window_.get(), &size.x, &size.y);
  return glm::max(size, 1);
}

glm::ivec2 Window::canvas_size() const {
  const glm::ivec2 full = size();
  int divisor = 1;
  while ((full.x / divisor) * (full.y / divisor) > kMaxCanvasPixels) {
    ++divisor;
  }
  return full / divisor;
}

glm::vec2 Window::to_canvas(glm::ivec2 window_point) const {
  return glm::vec2(window_point) * glm::vec2(canvas_size()) / glm::vec2(size());
}

void Window::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_.get())) {
    SDL_SetWindowTitle(window_.get(), title.c_str());
  }
}

void Window::show(Canvas& canvas) {
  const glm::ivec2 size = canvas.size();
  const Owned<SDL_Surface, SDL_FreeSurface> picture(SDL_CreateRGBSurfaceWithFormatFrom(
      canvas.row(0), size.x, size.y, 32, size.x * 4, SDL_PIXELFORMAT_RGB888));
  SDL_Surface* const screen = SDL_GetWindowSurface(window_.get());
  if (!picture || screen == nullptr ||
      SDL_BlitScaled(picture.get(), nullptr, screen, nullptr) != 0) {
    throw std::runtime_error(std::string("cannot draw in the window: ") + SDL_GetError());
  }
  // This fails only while the window is being resized, and the next frame mends that.
  SDL_UpdateWindowSurface(window_.get());
}

}  // namespace homing::viewer
