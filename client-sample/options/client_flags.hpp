#pragma once

// The flags that homing-client and homing-bots share.

#include <optional>
#include <string>

#include "homing/client_types.hpp"

namespace CLI {
class App;
}

namespace homing {

/// Each is empty unless its flag was given, so that flags can override a scenario.
struct ClientFlags {
  std::optional<std::string> server;
  std::optional<std::string> name;
  std::optional<std::string> room;
  std::optional<std::string> team;
  std::optional<std::string> token;
  std::optional<bool> spectate;
  std::optional<Transport> transport;
  std::optional<Encoding> encoding;
  std::optional<std::string> ca_file;
  std::optional<std::string> fingerprint;
  std::optional<bool> insecure;
  std::optional<NetConditions> net;
  std::optional<double> duration_seconds;
  std::optional<std::string> mode;
  std::optional<std::string> ship_class;
  bool websocket = false;  ///< `transport` is then tcp.
};

/// Declares the flags and `--version`. Parsing `app` fills `flags`, which must live until then.
void add_client_flags(CLI::App& app, ClientFlags& flags, bool offers_websocket = false);

/// `options`, with every flag that was given put in.
ClientOptions with_flags(ClientOptions options, const ClientFlags& flags);

/// Empty if the program should run. Otherwise the help, the version or the fault has been printed,
/// and this is the exit code.
std::optional<int> parse_flags(CLI::App& app, int argc, const char* const* argv);

}  // namespace homing
