// Any bytes become one line of UTF-8 that can be drawn, and that stays so wherever it is cut.

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "viewer/draw/utf8.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using homing::viewer::printable;
  using homing::viewer::whole_characters;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::string shown = printable(bytes);
  const std::string_view start = whole_characters(shown, size / 2);

  const bool has_control =
      std::ranges::any_of(shown, [](unsigned char byte) { return byte < ' '; });
  if (has_control || printable(shown) != shown || printable(start) != start ||
      start.size() > size / 2 || whole_characters(bytes, size / 2).size() > size / 2) {
    std::abort();
  }
  return 0;
}
