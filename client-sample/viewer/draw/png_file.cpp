#include "viewer/draw/png_file.hpp"

#include <png.h>

#include <stdexcept>

namespace homing::viewer {

void save_png(const Canvas& canvas, const std::string& path) {
  std::vector<std::uint8_t> bytes;
  for (const Pixel pixel : canvas.pixels()) {
    for (const Pixel shift : {16U, 8U, 0U}) {
      bytes.push_back(static_cast<std::uint8_t>(pixel >> shift));
    }
  }

  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = canvas.size().x;
  image.height = canvas.size().y;
  image.format = PNG_FORMAT_RGB;
  if (png_image_write_to_file(&image, path.c_str(), 0, bytes.data(), 0, nullptr) == 0) {
    throw std::runtime_error("cannot write " + path + ": " + image.message);
  }
}

}  // namespace homing::viewer
