#include "viewer/draw/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdint>

namespace homing::viewer {
namespace {

struct CodePoint {
  std::int32_t code;  ///< Negative for a byte that is not UTF-8.
  std::size_t bytes;
};

CodePoint first_of(std::string_view text) {
  std::int32_t code = 0;
  const std::ptrdiff_t bytes =
      utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &code);
  return bytes > 0 ? CodePoint{code, static_cast<std::size_t>(bytes)} : CodePoint{-1, 1};
}

bool is_spacing(std::int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return (code >= '\t' && code <= '\r') || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

}  // namespace

std::string printable(std::string_view text, std::size_t max_code_points) {
  std::string shown;
  for (std::size_t seen = 0; !text.empty() && seen < max_code_points; ++seen) {
    const auto [code, bytes] = first_of(text);
    if (is_spacing(code)) {
      shown += ' ';
    } else if (code < 0 || utf8proc_category(code) == UTF8PROC_CATEGORY_CC) {
      shown += "\uFFFD";
    } else {
      shown += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return shown;
}

std::string_view whole_characters(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) {
    return text;
  }
  std::size_t cut = 0;
  std::int32_t previous = 0;
  std::int32_t state = 0;
  for (std::size_t at = 0; at <= max_bytes;) {
    const CodePoint next = first_of(text.substr(at));
    const std::int32_t code = std::max(next.code, 0);
    if (utf8proc_grapheme_break_stateful(previous, code, &state)) {
      cut = at;
    }
    previous = code;
    at += next.bytes;
  }
  return text.substr(0, cut);
}

void drop_last_character(std::string& text) {
  if (!text.empty()) {
    text.resize(whole_characters(text, text.size() - 1).size());
  }
}

}  // namespace homing::viewer
