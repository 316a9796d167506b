#include "program/command_line.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <array>
#include <charconv>
#include <filesystem>

#include "settings/text.hpp"
#include "wire/handshake.hpp"

namespace homing {
namespace {

/// A flag that is short for a setting. The settings' loader checks its value.
struct Shorthand {
  const char* flag;
  const char* value;
  const char* key;
  const char* help;
};

constexpr auto kShorthands = std::to_array<Shorthand>({
    {"--bind", "ADDRESS", "server.bind", "Listen here (127.0.0.1); :: is every address"},
    {"--port", "N", "server.port", "The game's TCP and UDP port (7777); 0 takes a free one"},
    {"--admin-port", "N", "server.admin_port", "The HTTP port for health and metrics (7778)"},
    {"--threads", "N", "server.threads", "Worker threads; by default one for each usable CPU"},
    {"--record", "DIR", "record.directory", "Record every room into this folder"},
});

struct SettingsFlags {
  std::string file;
  std::vector<std::string> assignments;
  std::vector<std::string> shorthands;
};

void add_settings_flags(CLI::App& app, SettingsFlags& flags) {
  app.add_option("--config", flags.file, "A TOML file of settings")->type_name("FILE");
  app.add_option("--set")
      ->description("Override one setting; may be repeated")
      ->type_name("KEY=VALUE")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each([&flags](const std::string& text) { flags.assignments.push_back(text); });

  for (const Shorthand& shorthand : kShorthands) {
    const auto assign = [&flags, &shorthand](const std::string& value) {
      flags.shorthands.push_back(shorthand.key + ("=" + value));
    };
    app.add_option_function<std::string>(shorthand.flag, assign, shorthand.help)
        ->type_name(shorthand.value)
        ->take_last();
  }
}

/// With `$` for the program's name, which is the game's own where the server is a library.
std::string examples(const std::string& program, std::string_view lines) {
  std::string text = "Examples:\n";
  for (const char letter : lines) {
    text += letter == '$' ? "  " + program : std::string(1, letter);
  }
  return text;
}

CLI::Validator from_one_to(std::int64_t most) {
  return CLI::Range(std::int64_t{1}, most).description("");
}

void add_claim(Claims& claims, const std::string& assignment) {
  constexpr auto kSetElsewhere = std::to_array<std::string_view>(
      {"sub", "name", "room", "team", "mode", "spectate", "exp", "aud"});
  const std::size_t equals = assignment.find('=');
  const std::string key = assignment.substr(0, equals);
  if (equals == std::string::npos || key.empty() || !is_utf8(assignment)) {
    throw CLI::ValidationError("--claim takes KEY=VALUE in UTF-8, as in level=12");
  }
  if (std::ranges::count(kSetElsewhere, key) > 0) {
    throw CLI::ValidationError("--claim cannot set " + key +
                               ", which has a flag or a setting of its own");
  }
  claims.all[key] = claim_from_text(assignment.substr(equals + 1));
}

void add_token_flags(CLI::App& app, Invocation& invocation) {
  constexpr std::int64_t kTenYears = std::int64_t{10} * 365 * 24 * 3600;
  Claims& claims = invocation.claims;
  app.add_option("--name", claims.name, "The holder's name or id: the sub claim")
      ->type_name("NAME")
      ->required();
  app.add_option("--shown-name", claims.shown_name, "What players see instead: the name claim")
      ->type_name("NAME");
  app.add_option("--room", claims.room, "The only room that it opens")->type_name("ROOM");
  app.add_option("--mode", claims.mode, "The mode that the holder plays")->type_name("MODE");
  app.add_option("--team", claims.team, "The team that the holder plays for")->type_name("TEAM");
  app.add_flag("--spectate", claims.spectate, "The holder watches, and cannot play");
  app.add_option("--claim")
      ->description("Another claim for the rules, as JSON or text; may be repeated")
      ->type_name("KEY=VALUE")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->each([&claims](const std::string& text) { add_claim(claims, text); });
  app.add_option("--ttl", invocation.ttl_seconds, "How long it is good for joining (3600)")
      ->type_name("SECONDS")
      ->check(from_one_to(kTenYears));
}

void add_replay_flags(CLI::App& app, ReplayOptions& replay) {
  app.add_option("FILE", replay.file, "A file that --record wrote")->type_name("")->required();
  app.add_flag("--print", replay.print, "Write each snapshot tick as a line of JSON");
  app.add_option("--print-every", replay.print_every, "Print only multiples of this tick")
      ->type_name("TICKS")
      ->check(from_one_to(INT32_MAX));
  app.add_option("--missile", replay.missile, "Explain one missile, from launch to end")
      ->type_name("ID")
      ->check(from_one_to(INT64_MAX));
}

std::string speed_problem(const std::string& text) {
  float speed = 0;
  const char* end = text.data() + text.size();
  const bool fits = std::from_chars(text.data(), end, speed).ptr == end &&
                    speed >= kSlowestReplay && speed <= kFastestReplay;
  return fits ? "" : fmt::format("must be a number from {} to {}", kSlowestReplay, kFastestReplay);
}

void add_replay_serving_flags(CLI::App& app, Invocation& invocation, SettingsFlags& flags) {
  const std::vector<CLI::Option*> for_checking = app.get_options();
  CLI::Option* serve =
      app.add_flag("--serve")->description("Play it to every client that joins, as a spectator");
  CLI::Option* from = app.add_option("--from", "Start at this tick")
                          ->type_name("TICK")
                          ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description(""));
  CLI::Option* speed = app.add_option("--speed", "How fast to play, from 0.1 to 8 (1)")
                           ->type_name("X")
                           ->check(CLI::Validator(speed_problem, ""));
  add_settings_flags(app, flags);
  app.remove_option(app.get_option("--record"));

  for (CLI::Option* option : app.get_options()) {
    if (std::ranges::count(for_checking, option) == 0 && option != serve) {
      option->needs(serve);
    }
  }
  serve->excludes("--print", "--print-every", "--missile");

  app.callback([&invocation, serve, from, speed] {
    invocation.action = *serve ? Invocation::Action::serve : Invocation::Action::replay;
    if (*serve) {
      invocation.served_replay = {
          .file = invocation.replay.file,
          .from = *from ? std::optional(static_cast<Tick>(from->as<std::int64_t>())) : std::nullopt,
          .speed = *speed ? speed->as<float>() : 1};
    }
  });
}

void add_subcommands(CLI::App& app, Invocation& invocation, SettingsFlags& flags) {
  using enum Invocation::Action;
  const auto add = [&](Invocation::Action action, const char* name, const char* help,
                       std::string_view lines) -> CLI::App& {
    return *app.add_subcommand(name, help)
                ->footer(examples(app.get_name(), lines))
                ->callback([&invocation, action] { invocation.action = action; });
  };

  add_settings_flags(
      add(config, "config", "Check settings, modes and scripts, and print the settings as TOML",
          "$ config > arena.toml\n"
          "$ config --config arena.toml --set server.tick_rate=120"),
      flags);
  add_settings_flags(add(health, "health", "Exit 0 if the server on this machine is ticking",
                         "$ health --admin-port 7778"),
                     flags);

  CLI::App& tokens = add(token, "token", "Print a join token, signed with auth.secret",
                         "$ token --name ada --room final --ttl 600 --config arena.toml");
  add_token_flags(tokens, invocation);
  add_settings_flags(tokens, flags);

  CLI::App& replays = add(replay, "replay", "Re-run a recording; exit 0 if every checksum matches",
                          "$ replay FILE\n"
                          "$ replay FILE --missile 901\n"
                          "$ replay FILE --print --print-every 60\n"
                          "$ replay FILE --serve --from 3600 --speed 0.5");
  add_replay_flags(replays, invocation.replay);
  add_replay_serving_flags(replays, invocation, flags);
}

}  // namespace

std::variant<Invocation, int> parse_server_command_line(int argc, char** argv) {
  const std::string program = std::filesystem::path(argv[0]).filename().string();
  CLI::App app("An authoritative multiplayer server for homing missiles.", program);
  app.set_version_flag("--version", program + " " HOMING_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "A flag beats the environment (HOMING_SERVER__TICK_RATE=30), which beats the file.\n\n" +
      examples(program,
               "$                                  a playable arena on 127.0.0.1:7777\n"
               "$ --bind :: --config arena.toml    your own, open to the network\n"
               "$ --config game.toml --watch       restart the rooms whenever you save\n"
               "$ --set limits.players_per_room=8 --record matches"));

  Invocation invocation;
  SettingsFlags flags;
  add_settings_flags(app, flags);
  app.add_flag("--watch", invocation.watches,
               "Restart the rooms in place when a file of the game is saved");
  add_subcommands(app, invocation, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitSuccess : kExitBadUsage;
  }

  flags.assignments.insert(flags.assignments.end(), flags.shorthands.begin(),
                           flags.shorthands.end());
  invocation.watches &= !invocation.served_replay;
  invocation.replay.print |= invocation.replay.print_every > 0;
  invocation.sources = {flags.file, process_environment(), flags.assignments};
  return invocation;
}

}  // namespace homing
