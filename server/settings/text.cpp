#include "settings/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>
#include <vector>

namespace homing {
namespace {

/// Fonts draw these as nothing, though Unicode's tables call them symbols, or do not list them.
bool is_blank_exception(std::int32_t code) {
  constexpr std::int32_t kBlankBraille = 0x2800;
  constexpr std::int32_t kObjectReplacement = 0xFFFC;
  constexpr std::int32_t kNullNotehead = 0x1D159;
  const bool reserved_as_ignorable =
      code == 0x2065 || (code >= 0xFFF0 && code <= 0xFFF8) || (code >= 0xE0000 && code <= 0xE0FFF);
  return code == kBlankBraille || code == kObjectReplacement || code == kNullNotehead ||
         reserved_as_ignorable;
}

Character::Kind kind_of_code_point(std::int32_t code) {
  const utf8proc_property_t& property = *utf8proc_get_property(code);
  switch (property.bidi_class) {
    case UTF8PROC_BIDI_CLASS_LRE:
    case UTF8PROC_BIDI_CLASS_LRO:
    case UTF8PROC_BIDI_CLASS_LRI:
    case UTF8PROC_BIDI_CLASS_RLE:
    case UTF8PROC_BIDI_CLASS_RLO:
    case UTF8PROC_BIDI_CLASS_RLI:
    case UTF8PROC_BIDI_CLASS_FSI:
    case UTF8PROC_BIDI_CLASS_PDF:
    case UTF8PROC_BIDI_CLASS_PDI:
      return Character::Kind::control;
    default:
      break;
  }
  switch (property.category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return Character::Kind::control;
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_ME:
      return Character::Kind::blank;
    default:
      return property.ignorable != 0 || is_blank_exception(code) ? Character::Kind::blank
                                                                 : Character::Kind::visible;
  }
}

}  // namespace

Character take_character(std::string_view& text) {
  assert(!text.empty());
  std::int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &code);
  const Character character = size > 0
                                  ? Character{text.substr(0, size), kind_of_code_point(code), code}
                                  : Character{text.substr(0, 1), Character::Kind::malformed};
  text.remove_prefix(character.bytes.size());
  return character;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (take_character(text).kind == Character::Kind::malformed) {
      return false;
    }
  }
  return true;
}

bool is_printable_text(std::string_view text) {
  while (!text.empty()) {
    if (!take_character(text).is_printable()) {
      return false;
    }
  }
  return true;
}

std::string quote_text(std::string_view text, std::size_t max_bytes) {
  std::string out = "\"";
  for (std::string_view rest = text; !rest.empty();) {
    const Character character = take_character(rest);
    if (text.size() - rest.size() > max_bytes) {
      return out + "\"...";
    }

    if (character.is_printable()) {
      out += character.bytes == "\"" || character.bytes == "\\" ? "\\" : "";
      out += character.bytes;
    } else {
      for (const unsigned char byte : character.bytes) {
        out += fmt::format("\\x{:02x}", byte);
      }
    }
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
