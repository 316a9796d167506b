#include "lobby/applicant.hpp"

#include <algorithm>

#include "lobby/name_rules.hpp"

namespace homing {
namespace {

bool contradicts(const std::string& asked, const std::string& claimed) {
  return !asked.empty() && !claimed.empty() && asked != claimed;
}

/// What the client asked for, with the token's claims laid over it.
std::variant<Claims, BadToken> authorise(const Hello& hello, const std::string& secret,
                                         WallTime now) {
  if (secret.empty()) {
    return Claims{hello.name, hello.room, hello.team, hello.spectate};
  }
  if (hello.token.empty()) {
    return BadToken{"this server needs a token"};
  }

  std::variant<Claims, BadToken> read = read_token(hello.token, secret, now);
  if (Claims* claims = std::get_if<Claims>(&read)) {
    if (contradicts(hello.room, claims->room)) {
      return BadToken{"the token is for another room"};
    }
    if (contradicts(hello.team, claims->team)) {
      return BadToken{"the token is for another team"};
    }
    if (hello.spectate && !claims->spectate) {
      return BadToken{"the token does not allow spectating"};
    }
    claims->room = claims->room.empty() ? hello.room : claims->room;
    claims->team = claims->team.empty() ? hello.team : claims->team;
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
  const std::variant<Claims, BadToken> authorised = authorise(hello, settings.auth.secret, now);
  if (const auto* bad = std::get_if<BadToken>(&authorised)) {
    return Goodbye{CloseReason::bad_token, bad->why};
  }
  const auto& claims = std::get<Claims>(authorised);
  Applicant applicant{
      .name = claims.name, .room = std::string(kDefaultRoomName), .spectator = claims.spectate};

  if (const auto problem = name_problem(claims.name, settings.limits.name_length)) {
    return Goodbye{CloseReason::bad_name, "the name " + *problem};
  }
  if (!claims.room.empty() && claims.room != kDefaultRoomName) {
    if (const auto problem = name_problem(claims.room, settings.limits.name_length)) {
      return Goodbye{CloseReason::bad_name, "the room's name " + *problem};
    }
    applicant.room = claims.room;
  }
  if (!claims.team.empty()) {
    const std::vector<std::string>& teams = settings.game.room.teams;
    const auto found = std::ranges::find(teams, claims.team);
    if (found == teams.end()) {
      return no_such_team(teams);
    }
    applicant.team = static_cast<TeamIndex>(found - teams.begin() + 1);
  }
  return applicant;
}

}  // namespace homing
