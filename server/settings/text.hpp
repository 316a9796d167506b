#pragma once

// Text that users wrote. All of the server's UTF-8 is decoded here.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace homing {

struct Character {
  enum class Kind : std::uint8_t {
    visible,
    blank,      ///< Harmless, but by itself it shows nothing: a space, a joiner or an accent.
    control,    ///< It acts on a terminal, breaks the line, or reverses the text after it.
    malformed,  ///< One byte that is not UTF-8.
  };

  std::string_view bytes;
  Kind kind = Kind::malformed;
  std::int32_t code = 0;

  [[nodiscard]] bool is_printable() const { return kind == Kind::visible || kind == Kind::blank; }
};

/// Takes one code point off the front of `text`, which must not be empty.
Character take_character(std::string_view& text);

bool is_utf8(std::string_view text);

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
