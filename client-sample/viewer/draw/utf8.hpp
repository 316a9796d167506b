#pragma once

// Making a stranger's bytes safe to draw, and cutting them where a reader would.

#include <string>
#include <string_view>

namespace homing::viewer {

/// One line of valid UTF-8, from at most the first `max_code_points` of `text`. Tabs and line
/// breaks become spaces. Other control characters, and bytes that are not UTF-8, become U+FFFD.
std::string printable(std::string_view text, std::size_t max_code_points = std::string::npos);

/// The longest start of `text` that has at most `max_bytes` and cuts no character in two. An emoji
/// or a flag is one character of several code points.
std::string_view whole_characters(std::string_view text, std::size_t max_bytes);

void drop_last_character(std::string& text);

}  // namespace homing::viewer
