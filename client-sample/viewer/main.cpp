#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>

#include "options/client_flags.hpp"
#include "viewer/modes.hpp"

namespace {

constexpr const char* kExamples = R"(Examples:
  homing-client --name ada
  homing-client --server game.example.com:7777 --fingerprint SHA256 --room duel
  homing-client --net latency=75,jitter=15,loss=5
  homing-client --spectate --duration 5 --screenshot arena.png
  homing-client --spectate --print --print-every 60)";

/// Found out before playing, so that the picture is not lost at the end.
std::string check_screenshot_path(const std::string& file) {
  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  if (!folder.empty() && !std::filesystem::is_directory(folder)) {
    return "there is no folder " + folder.string();
  }
  return file.empty() || std::filesystem::is_directory(file) ? "must name a file" : "";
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
  app.add_option("--screenshot", options.screenshot, "Save the last frame")
      ->type_name("FILE.png")
      ->check(check_screenshot_path)
      ->excludes(print_flag);
  if (const auto exit_code = homing::parse_flags(app, argc, argv)) {
    return *exit_code;
  }
  options.client = homing::with_flags({.predict = !print}, flags);
  options.duration_seconds = flags.duration_seconds;

  homing::Client client(options.client);
  if (print) {
    print_worlds(client, options);
  } else {
    play_in_window(client, options);
  }
  if (client.status().state == homing::ClientState::closed) {
    throw std::runtime_error(client.status().message);
  }
  return 0;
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
