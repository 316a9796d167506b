#include "options/client_flags.hpp"

#include <CLI/CLI.hpp>
#include <stdexcept>

#include "options/net_conditions.hpp"

namespace homing {
namespace {

constexpr int kBadUsageExitCode = 2;
constexpr double kMaxDurationSeconds = 1e8;

void add_joining_flags(CLI::App& app, ClientFlags& flags) {
  app.add_option("--server", flags.server, "The server to join (127.0.0.1:7777)")
      ->type_name("HOST:PORT");
  app.add_option("--name", flags.name, "The name that other players see")->type_name("NAME");
  app.add_option("--room", flags.room, "The room to join (the token's, or else default)")
      ->type_name("NAME");
  app.add_option("--mode", flags.mode, "The mode to open the room in, if nobody has yet")
      ->type_name("NAME");
  app.add_option("--team", flags.team, "The team to join (the server's choice)")->type_name("NAME");
  app.add_option("--class", flags.ship_class, "The class to fly (the room's first)")
      ->type_name("NAME");
  app.add_option("--token", flags.token, "For a server that has auth.secret")->type_name("JWT");
  app.add_flag_callback(
      "--spectate", [&flags] { flags.spectate = true; }, "Watch the whole room, without a ship");

  const auto set_duration = [&flags](double seconds) {
    if (!(seconds > 0 && seconds <= kMaxDurationSeconds)) {
      throw CLI::ValidationError("--duration", "must be above 0 and at most 100000000 seconds");
    }
    flags.duration_seconds = seconds;
  };
  app.add_option_function<double>("--duration", set_duration, "Stop this long after joining")
      ->type_name("SECONDS");
}

void add_network_flags(CLI::App& app, ClientFlags& flags, bool offers_websocket) {
  std::vector<std::string> transports{"auto", "udp", "tcp"};
  if (offers_websocket) {
    transports.emplace_back("websocket");
  }
  const auto set_transport = [&flags](const std::string& word) {
    flags.websocket = word == "websocket";
    flags.transport = word == "auto"  ? Transport::automatic
                      : word == "udp" ? Transport::udp
                                      : Transport::tcp;
  };
  app.add_option_function<std::string>("--transport", set_transport,
                                       "auto prefers UDP and falls back to TCP (auto)")
      ->check(CLI::IsMember(transports).description(""))
      ->type_name(offers_websocket ? "auto|udp|tcp|websocket" : "auto|udp|tcp");

  const auto set_encoding = [&flags](const std::string& word) {
    flags.encoding = word == "plain" ? Encoding::plain : Encoding::compact;
  };
  app.add_option_function<std::string>("--encoding", set_encoding,
                                       "How snapshots are sent (compact)")
      ->check(CLI::IsMember({"compact", "plain"}).description(""))
      ->type_name("compact|plain");

  const auto set_net = [&flags](const std::string& text) {
    try {
      flags.net = parse_net_conditions(text);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError("--net", error.what());
    }
  };
  app.add_option_function<std::string>("--net", set_net,
                                       "Simulate a network, in milliseconds each way and "
                                       "percent:\nlatency=75,jitter=15,loss=5,duplicate=1,seed=1")
      ->type_name("CONDITIONS");
}

void add_trust_flags(CLI::App& app, ClientFlags& flags) {
  const std::string group = "Trusting the server (one on this machine needs none of these)";
  auto* ca = app.add_option("--ca", flags.ca_file, "Trust the certificates in this PEM file")
                 ->check(CLI::ExistingFile.description(""))
                 ->type_name("FILE")
                 ->group(group);
  auto* fingerprint = app.add_option("--fingerprint", flags.fingerprint,
                                     "Trust the certificate that the server logged")
                          ->type_name("SHA256")
                          ->group(group)
                          ->excludes(ca);
  app.add_flag_callback(
         "--insecure", [&flags] { flags.insecure = true; }, "Trust any certificate")
      ->group(group)
      ->excludes(ca)
      ->excludes(fingerprint);
}

}  // namespace

void add_client_flags(CLI::App& app, ClientFlags& flags, bool offers_websocket) {
  app.set_version_flag("--version", app.get_name() + " " HOMING_VERSION);
  add_joining_flags(app, flags);
  add_network_flags(app, flags, offers_websocket);
  add_trust_flags(app, flags);
}

ClientOptions with_flags(ClientOptions options, const ClientFlags& flags) {
  options.server = flags.server.value_or(options.server);
  options.name = flags.name.value_or(options.name);
  options.room = flags.room.value_or(options.room);
  options.mode = flags.mode.value_or(options.mode);
  options.team = flags.team.value_or(options.team);
  options.ship_class = flags.ship_class.value_or(options.ship_class);
  options.token = flags.token.value_or(options.token);
  options.spectate = flags.spectate.value_or(options.spectate);
  options.transport = flags.transport.value_or(options.transport);
  options.encoding = flags.encoding.value_or(options.encoding);
  options.ca_file = flags.ca_file.value_or(options.ca_file);
  options.fingerprint = flags.fingerprint.value_or(options.fingerprint);
  options.insecure = flags.insecure.value_or(options.insecure);
  options.net = flags.net.value_or(options.net);
  return options;
}

std::optional<int> parse_flags(CLI::App& app, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsageExitCode;
  }
  return std::nullopt;
}

}  // namespace homing
