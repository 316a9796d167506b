#include "lobby/applicant.hpp"

#include <algorithm>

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
    if (hello.spectate && !claims->spectate) {
      return BadToken{"the token does not allow spectating"};
    }
  }
  return read;
}

Goodbye no_such_team(const std::vector<std::string>& teams) {
  std::string known;
  for (const std::string& team : teams) {
    known += (known.empty() ? "" : ", ") + team;
  }
  return {CloseReason::bad_name,
          teams.empty() ? "this server has no teams" : "no such team; the teams are " + known};
}

}  // namespace

std::variant<Applicant, Goodbye> identify(const Hello& hello, const Settings& settings,
                                          WallTime now) {
  const std::variant<Claims, BadToken> authorised = authorise(hello, settings.auth, now);
  if (const auto* bad = std::get_if<BadToken>(&authorised)) {
    return Goodbye{CloseReason::bad_token, bad->why};
  }
  const auto& claims = std::get<Claims>(authorised);
  const bool has_token = !settings.auth.secret.empty();
  Applicant applicant{.name = has_token ? claims.name : hello.name,
                      .room = claims.room.empty() ? hello.room : claims.room,
                      .spectator = has_token ? claims.spectate : hello.spectate,
                      .subject = claims.name,
                      .team_is_fixed = !claims.team.empty()};

  const auto problem_with = [&](const std::string& name, bool is_claim) {
    return is_claim ? name_problem(name) : name_problem(name, settings.limits.name_length);
  };
  if (const auto problem = problem_with(applicant.name, has_token)) {
    return Goodbye{CloseReason::bad_name, "the name " + *problem};
  }
  if (applicant.room.empty() || applicant.room == kDefaultRoomName) {
    applicant.room = kDefaultRoomName;
  } else if (const auto problem = problem_with(applicant.room, !claims.room.empty())) {
    return Goodbye{CloseReason::bad_name, "the room's name " + *problem};
  }

  if (const std::string& team = claims.team.empty() ? hello.team : claims.team; !team.empty()) {
    const std::vector<std::string>& teams = settings.game.room.teams;
    const auto found = std::ranges::find(teams, team);
    if (found == teams.end()) {
      return no_such_team(teams);
    }
    applicant.team = static_cast<TeamIndex>(found - teams.begin() + 1);
  }
  return applicant;
}

}  // namespace homing
