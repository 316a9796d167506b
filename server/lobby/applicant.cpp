#include "lobby/applicant.hpp"

#include "lobby/name_rules.hpp"

namespace homing {
namespace {

bool contradicts(const std::string& asked, const std::string& claimed) {
  return !asked.empty() && !claimed.empty() && asked != claimed;
}

/// What the token lays down, if the client asks for nothing else. Without a secret, that is
/// nothing.
std::variant<Claims, BadToken> authorise(const Hello& hello, const AuthSettings& auth,
                                         WallTime now) {
  if (auth.secret.empty()) {
    return Claims{};
  }
  if (hello.token.empty()) {
    return BadToken{"this server needs a token"};
  }

  std::variant<Claims, BadToken> read = read_token(hello.token, auth.secret, now, auth.audience);
  if (const Claims* claims = std::get_if<Claims>(&read)) {
    if (contradicts(hello.room, claims->room)) {
      return BadToken{"the token is for another room"};
    }
    if (contradicts(hello.team, claims->team)) {
      return BadToken{"the token is for another team"};
    }
    if (!hello.mode.empty() && hello.mode != claims->mode) {
      return BadToken{claims->mode.empty()
                          ? "the token names no mode, and on this server only a token chooses one"
                          : "the token is for another mode"};
    }
    if (hello.spectate && !claims->spectate) {
      return BadToken{"the token does not allow spectating"};
    }
  }
  return read;
}

}  // namespace

std::string default_room_of(std::string_view mode) {
  const std::string room(kDefaultRoomName);
  return mode.empty() || mode == kDefaultMode ? room : room + "-" + std::string(mode);
}

std::variant<Applicant, Goodbye> identify(Hello hello, const Settings& settings, const Modes& modes,
                                          WallTime now) {
  const bool is_replay = modes.find({})->make_playback != nullptr;
  if (is_replay) {
    hello.mode.clear();
    hello.team.clear();
    hello.spectate = false;
  }
  std::variant<Claims, BadToken> authorised = authorise(hello, settings.auth, now);
  if (const auto* bad = std::get_if<BadToken>(&authorised)) {
    return Goodbye{CloseReason::bad_token, bad->why};
  }

  auto& claims = std::get<Claims>(authorised);
  if (modes.all().size() == 1) {
    claims.mode.clear();  // On a server without modes it is the issuer's own business.
  }
  if (is_replay) {
    claims.team.clear();
  }
  const bool has_token = !settings.auth.secret.empty();
  Applicant applicant{.name = has_token ? claims.name : hello.name,
                      .room = claims.room.empty() ? hello.room : claims.room,
                      .mode = has_token ? claims.mode : hello.mode,
                      .team = claims.team.empty() ? hello.team : claims.team,
                      .spectator = is_replay || (has_token ? claims.spectate : hello.spectate),
                      .subject = claims.name,
                      .team_is_fixed = !claims.team.empty(),
                      .claims = std::move(claims.all),
                      .ship_class = is_replay ? "" : hello.ship_class};

  const auto problem_with = [&](const std::string& name, bool is_claim) {
    return is_claim ? name_problem(name) : name_problem(name, settings.limits.name_length);
  };
  if (const auto problem = problem_with(applicant.name, has_token)) {
    return Goodbye{CloseReason::bad_name, "the name " + *problem};
  }
  if (!name_problem(claims.shown_name)) {
    applicant.name = claims.shown_name;
  }
  if (applicant.room.empty()) {
    applicant.room = default_room_of(applicant.mode);
  } else if (const auto problem = problem_with(applicant.room, !claims.room.empty());
             problem && applicant.room != kDefaultRoomName) {
    return Goodbye{CloseReason::bad_name, "the room's name " + *problem};
  }
  return applicant;
}

}  // namespace homing
