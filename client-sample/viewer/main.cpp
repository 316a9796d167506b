#include <CLI/CLI.hpp>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "options/client_flags.hpp"
#include "viewer/draw/utf8.hpp"
#include "viewer/modes.hpp"
#include "world/message_limits.hpp"

namespace {

constexpr const char* kExamples = R"(Examples:
  homing-client --name ada
  homing-client --server game.example.com:7777 --fingerprint SHA256 --room duel
  homing-client --net latency=75,jitter=15,loss=5
  homing-client --spectate --duration 5 --screenshot arena.png
  homing-client --spectate --print --print-every 60
  homing-client --print --send chat=hello --duration 2)";

/// Found out before playing, so that the picture is not lost at the end.
std::string check_screenshot_path(const std::string& file) {
  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  if (!folder.empty() && !std::filesystem::is_directory(folder)) {
    return "there is no folder " + folder.string();
  }
  return file.empty() || std::filesystem::is_directory(file) ? "must name a file" : "";
}

/// Empty if the user has no cache folder.
std::string level_cache_folder() {
  for (const auto& [variable, below] :
       {std::pair("XDG_CACHE_HOME", "homing"), std::pair("LOCALAPPDATA", "homing"),
        std::pair("HOME", ".cache/homing")}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread yet.
    if (const char* folder = std::getenv(variable); folder != nullptr && *folder != 0) {
      return (std::filesystem::path(folder) / below / "levels").string();
    }
  }
  return {};
}

homing::GameMessage parse_message(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw CLI::ValidationError("--send", "expected KIND=DATA, such as chat=hello");
  }
  homing::GameMessage message{.kind = text.substr(0, equals), .data = text.substr(equals + 1)};
  const homing::Rejection rejection = homing::check_message(message.kind, message.data);
  if (rejection != homing::Rejection::none) {
    throw CLI::ValidationError("--send", std::string(explain(rejection)));
  }
  return message;
}

int run(int argc, char** argv) {
  homing::ClientFlags flags;
  homing::viewer::ViewerOptions options;
  bool print = false;

  CLI::App app("Plays or watches a game of homing missiles.", "homing-client");
  app.footer(kExamples);
  homing::add_client_flags(app, flags);
  auto* print_flag =
      app.add_flag("--print", print, "Open no window, and write each snapshot as a JSON line");
  app.add_option("--print-every", options.print_every,
                 "Print only ticks that are multiples of this")
      ->type_name("TICKS")
      ->check(CLI::Range(1, 1000000).description(""))
      ->needs(print_flag);
  app.add_option_function<std::string>(
         "--send",
         [&](const std::string& text) { options.messages.push_back(parse_message(text)); },
         "Send the rules this message on joining; may be repeated")
      ->type_name("KIND=DATA")
      ->trigger_on_parse()
      ->needs(print_flag)
      ->excludes("--spectate");
  app.add_option("--screenshot", options.screenshot, "Save the last frame")
      ->type_name("FILE.png")
      ->check(check_screenshot_path)
      ->excludes(print_flag);
  if (const auto exit_code = homing::parse_flags(app, argc, argv)) {
    return *exit_code;
  }
  options.client =
      homing::with_flags({.predict = !print, .level_cache = level_cache_folder()}, flags);
  options.duration_seconds = flags.duration_seconds;

  homing::Client client(options.client);
  if (print) {
    print_worlds(client, options);
  } else {
    play_in_window(client, options);
  }
  const homing::ClientStatus& status = client.status();
  if (status.state != homing::ClientState::closed) {
    return 0;
  }
  // These two come with the game's own words, which need not say what happened.
  const bool is_games_doing =
      status.close_reason == "kicked" || status.close_reason == "room_closed";
  std::cerr << "homing-client: " << (is_games_doing ? status.close_reason + ": " : "")
            << homing::viewer::printable(status.message) << '\n';
  return status.close_reason == "finished" ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::invalid_argument& error) {
    std::cerr << "homing-client: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "homing-client: " << error.what() << '\n';
    return 1;
  }
}
