#include "settings/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

namespace homing {
namespace {

bool is_printable_code_point(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
  const bool layout = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return !control && !layout && !surrogate && code <= 0x10FFFF;
}

/// The size of the first character, or 0 if that is malformed or not printable.
std::size_t printable_size(std::string_view text) {
  static constexpr std::array<char32_t, 5> kSmallestOfSize{0, 0, 0x80, 0x800, 0x10000};

  const auto lead = static_cast<unsigned char>(text.front());
  const auto ones = static_cast<std::size_t>(std::countl_one(lead));
  const std::size_t size = std::max<std::size_t>(ones, 1);
  if (ones == 1 || size > 4 || size > text.size()) {
    return 0;
  }

  char32_t code = lead & (0x7FU >> ones);
  for (const char next : text.substr(1, size - 1)) {
    if ((next & 0xC0) != 0x80) {
      return 0;
    }
    code = code << 6U | (next & 0x3F);
  }
  return code >= kSmallestOfSize[size] && is_printable_code_point(code) ? size : 0;
}

}  // namespace

bool is_printable_text(std::string_view text) {
  while (!text.empty()) {
    const std::size_t size = printable_size(text);
    if (size == 0) {
      return false;
    }
    text.remove_prefix(size);
  }
  return true;
}

std::string quote_text(std::string_view text, std::size_t max_bytes) {
  std::string out = "\"";
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = printable_size(text.substr(at));
    const std::size_t end = at + std::max<std::size_t>(size, 1);
    if (end > max_bytes) {
      return out + "\"...";
    }

    if (size == 0) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[at]));
    } else {
      out += text[at] == '"' || text[at] == '\\' ? "\\" : "";
      out += text.substr(at, size);
    }
    at = end;
  }
  return out + '"';
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') {
      letter = static_cast<char>(letter - 'A' + 'a');
    }
  }
  return lower;
}

std::string_view trim_blanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace homing
