#include "lobby/name_rules.hpp"

#include "settings/text.hpp"

namespace homing {

std::optional<std::string> name_problem(std::string_view name, int max_length) {
  using enum Character::Kind;
  if (name.find_first_not_of(' ') == std::string_view::npos) {
    return "is empty";
  }

  bool shows = false;
  std::string_view rest = name;
  for (int length = 1; !rest.empty(); ++length) {
    const Character::Kind kind = take_character(rest).kind;
    if (kind == malformed) {
      return "is not valid UTF-8";
    }
    if (kind == control) {
      return "holds a control character";
    }
    if (length > max_length) {
      return "is longer than " + std::to_string(max_length) + " characters";
    }
    shows = shows || kind == visible;
  }

  if (name.size() > kMaxNameBytes) {
    return "is longer than " + std::to_string(kMaxNameBytes) + " bytes";
  }
  if (!shows) {
    return "has no visible character";
  }
  return std::nullopt;
}

}  // namespace homing
