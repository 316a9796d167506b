#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "homing/server.hpp"
#include "lobby/name_rules.hpp"
#include "motion/simd.hpp"
#include "ops/admin.hpp"
#include "program/command_line.hpp"
#include "program/game_files.hpp"
#include "program/serve.hpp"
#include "wire/bytes.hpp"

namespace homing {
namespace {

/// Leaves space for the rest of the Hello.
constexpr std::size_t kMaxTokenBytes = kMaxClientFrameBytes - 1024;

int print_result(const std::string& text) {
  if (!(std::cout << text << std::flush)) {
    throw std::runtime_error("cannot write to standard output");
  }
  return kExitSuccess;
}

int check_health(const Settings& settings) {
  if (const std::optional<std::string> problem = health_problem(settings.server)) {
    throw std::runtime_error(*problem);
  }
  return kExitSuccess;
}

int print_settings(const Settings& settings) {
  for (const std::string& warning : settings.warnings) {
    std::cerr << "warning: " << warning << '\n';
  }
  return print_result(to_toml(settings));
}

void require_good_name(const char* flag, const std::string& name) {
  if (const std::optional<std::string> problem = name_problem(name)) {
    throw SettingsError(flag + (" " + *problem));
  }
}

void require_good_name_if_given(const char* flag, const std::string& name) {
  if (!name.empty()) {
    require_good_name(flag, name);
  }
}

int print_token(const Invocation& invocation, const Settings& settings) {
  const Claims& claims = invocation.claims;
  if (settings.auth.secret.empty()) {
    throw SettingsError(
        "a token needs the server's secret: set auth.secret, auth.secret_file or "
        "HOMING_AUTH__SECRET");
  }
  require_good_name("--name", claims.name);
  require_good_name_if_given("--shown-name", claims.shown_name);
  require_good_name_if_given("--room", claims.room);
  require_good_name_if_given("--team", claims.team);
  require_good_name_if_given("--mode", claims.mode);

  // A matchmaker may make tokens with the secret alone, and then there are no modes to check.
  const std::vector<std::string>& modes = settings.game.modes;
  if (!claims.mode.empty() && modes.size() > 1 && std::ranges::count(modes, claims.mode) == 0) {
    throw SettingsError(
        fmt::format("--mode: no such mode; the modes are {}", fmt::join(modes, ", ")));
  }

  const WallTime expires = WallTime::clock::now() + std::chrono::seconds(invocation.ttl_seconds);
  const std::string token =
      make_token(claims, expires, settings.auth.secret, settings.auth.audience);
  if (token.size() > kMaxTokenBytes) {
    throw SettingsError(fmt::format("the token would be {} bytes long, and one may be {}",
                                    token.size(), kMaxTokenBytes));
  }
  return print_result(token + "\n");
}

int carry_out(const Invocation& invocation, RulesFactory make_rules) {
  if (const std::optional<std::string>& problem = apply_simd_environment()) {
    throw SettingsError(*problem);
  }
  switch (invocation.action) {
    case Invocation::Action::config:
      return print_settings(read_game_files(invocation.sources).settings());
    case Invocation::Action::health:
      return check_health(load_settings(invocation.sources));
    case Invocation::Action::token:
      return print_token(invocation, load_settings(invocation.sources));
    case Invocation::Action::replay:
      return replay(invocation.replay, std::cout, std::cerr);
    case Invocation::Action::serve:
      break;
  }
  return serve(invocation, std::move(make_rules));
}

}  // namespace

int run_server(int argc, char** argv, RulesFactory make_rules) {
  try {
    const std::variant<Invocation, int> parsed = parse_server_command_line(argc, argv);
    if (const int* exit_code = std::get_if<int>(&parsed)) {
      return *exit_code;
    }
    return carry_out(std::get<Invocation>(parsed), std::move(make_rules));
  } catch (const SettingsError& error) {
    std::cerr << error.what() << '\n';
    return kExitBadUsage;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return kExitFailure;
  }
}

}  // namespace homing
