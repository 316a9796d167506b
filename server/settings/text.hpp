#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace homing {

/// Whether it is UTF-8 without control characters, line separators or changes of direction.
bool is_printable_text(std::string_view text);

/// In double quotes, with whatever is not printable escaped. Text beyond `max_bytes` becomes "...".
/// Printable text that is not cut gives a TOML string.
std::string quote_text(std::string_view text, std::size_t max_bytes = std::string_view::npos);

std::string ascii_lower(std::string_view text);
std::string_view trim_blanks(std::string_view text);

/// How many bytes must be added, removed or changed to turn one into the other.
std::size_t edit_distance(std::string_view from, std::string_view to);

}  // namespace homing
