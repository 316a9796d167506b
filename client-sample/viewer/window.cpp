#include "viewer/window.hpp"

#include <epoxy/gl.h>
#include <png.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace homing::viewer {
namespace {

constexpr glm::ivec2 kFirstSize{1280, 720};
constexpr glm::ivec2 kLeastSize{560, 360};
constexpr int kSmoothingSamples = 4;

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

bool draws_in_software() {
  const std::string_view renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
  return renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe");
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
  if (driver == "dummy" && SDL_VideoInit("offscreen") != 0) {  // Only this one has OpenGL.
    fail_to_open(SDL_GetError());
  }

  // Without a graphics card smooth edges are too slow to play with, but a screenshot can wait.
  const bool smooth = open(kSmoothingSamples) && (unseen || !draws_in_software());
  if (!smooth && !open(0)) {
    throw std::runtime_error(std::string("cannot draw, for lack of OpenGL 3.3: ") + SDL_GetError() +
                             "; on Debian, install libgl1-mesa-dri, libgl1 and libegl1; "
                             "--print needs no OpenGL");
  }
  SDL_GL_SetSwapInterval(0);  // The wait between frames is spent reading the network.
  SDL_ShowWindow(window_.get());
  SDL_SetWindowMinimumSize(window_.get(), kLeastSize.x, kLeastSize.y);
  SDL_StopTextInput();
  SDL_AddEventWatch(start_text_on_enter, nullptr);
}

bool Window::open(int samples) {
  context_.reset();
  window_.reset();
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE}) {
    SDL_GL_SetAttribute(channel, 8);
  }
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
  SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0 ? 1 : 0);
  SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
  window_.reset(SDL_CreateWindow("homing", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 kFirstSize.x, kFirstSize.y,
                                 SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIDDEN));
  context_.reset(window_ ? SDL_GL_CreateContext(window_.get()) : nullptr);
  return context_ != nullptr;
}

glm::ivec2 Window::size() const {
  glm::ivec2 size(0);
  SDL_GetWindowSize(window_.get(), &size.x, &size.y);
  return glm::max(size, 1);
}

void Window::set_title(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_.get())) {
    SDL_SetWindowTitle(window_.get(), title.c_str());
  }
}

std::vector<glm::u8vec3> Window::pixels() const {
  const glm::ivec2 whole = size();
  std::vector<glm::u8vec3> pixels(static_cast<std::size_t>(whole.x) * whole.y);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, whole.x, whole.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  for (auto top = pixels.begin(), end = pixels.end(); end - top > whole.x; top += whole.x) {
    end -= whole.x;
    std::swap_ranges(top, top + whole.x, end);
  }
  return pixels;
}

void Window::save_png(const std::string& path) const {
  png_image image{.version = PNG_IMAGE_VERSION, .format = PNG_FORMAT_RGB};
  image.width = size().x;
  image.height = size().y;
  if (png_image_write_to_file(&image, path.c_str(), 0, pixels().data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot write " + path + ": " + image.message);
  }
}

}  // namespace homing::viewer
