#include "lobby/name_rules.hpp"

#include <openssl/asn1.h>

namespace homing {
namespace {

bool is_scalar_value(unsigned long code) {
  return code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
}

/// Also those that break a line or reverse the text after them. Joiners are fine: Persian and
/// emoji need them.
bool is_control_character(unsigned long code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::optional<std::string> name_problem(std::string_view name, int max_length) {
  if (name.find_first_not_of(' ') == std::string_view::npos) {
    return "is empty";
  }

  for (int length = 1; !name.empty(); ++length) {
    unsigned long code = 0;
    const int size = UTF8_getc(reinterpret_cast<const unsigned char*>(name.data()),
                               static_cast<int>(name.size()), &code);
    if (size <= 0 || !is_scalar_value(code)) {
      return "is not valid UTF-8";
    }
    if (is_control_character(code)) {
      return "holds a control character";
    }
    if (length > max_length) {
      return "is longer than " + std::to_string(max_length) + " characters";
    }
    name.remove_prefix(size);
  }
  return std::nullopt;
}

}  // namespace homing
