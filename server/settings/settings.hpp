#pragma once

// What a server can be told. The initialisers are the defaults; ranges and help are in schema.cpp.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "homing/game_settings.hpp"
#include "world/ship_fields.hpp"

namespace homing {

/// The main file's own game settings.
constexpr std::string_view kDefaultMode = "default";

struct ServerSettings {
  std::string bind = "127.0.0.1";  ///< An IP address. "::" serves IPv4 too.
  int port = 7777;                 ///< TCP and UDP. 0 takes a free one.
  std::string admin_bind = "127.0.0.1";
  int admin_port = 7778;  ///< 0 takes a free one.
  int threads = 0;        ///< Workers. 0 follows the CPU quota.
  float drain_seconds = 5;
  std::vector<std::string> trusted_proxies;  ///< Addresses and ranges, as AddressRange reads them.
};

struct WebSettings {
  bool enabled = true;
  bool plaintext = false;  ///< From other machines. Loopback may always do without TLS.
  std::vector<std::string> origins;
  std::string directory;  ///< An absolute path. Empty is the program's own page.
};

struct TlsSettings {
  std::string certificate;  ///< A PEM chain. Set together with `key`; without them it self-signs.
  std::string key;
  std::string state_directory;  ///< Keeps a self-signed certificate, and undelivered results.
};

struct AuthSettings {
  std::string secret;  ///< Empty lets anyone join. Loading fills it from `secret_file`.
  std::string secret_file;
  std::string audience;           ///< What a token's `aud` must name. Empty ignores the claim.
  bool replace_sessions = false;  ///< A token's `sub` also takes over a ship that is being flown.
};

enum class LogLevel : std::uint8_t { debug, info, warning, error };
enum class LogFormat : std::uint8_t { text, json };

constexpr std::string_view spelling(LogLevel level) {
  switch (level) {
    case LogLevel::debug:
      return "debug";
    case LogLevel::info:
      return "info";
    case LogLevel::warning:
      return "warning";
    case LogLevel::error:
      return "error";
  }
  return {};
}

constexpr std::string_view spelling(LogFormat format) {
  switch (format) {
    case LogFormat::text:
      return "text";
    case LogFormat::json:
      return "json";
  }
  return {};
}

struct LogSettings {
  LogLevel level = LogLevel::info;
  LogFormat format = LogFormat::text;
};

struct RecordSettings {
  std::string directory;     ///< Empty records nothing.
  float rotate_seconds = 0;  ///< Of play in one file; 0 is unlimited.
  float idle_seconds = 600;  ///< Without a player, after which recording pauses; 0 is never.
  int max_megabytes = 0;     ///< Of all recordings in the folder; 0 deletes nothing.
};

struct AgonesSettings {
  float empty_seconds = 60;  ///< How long an allocated server stays empty before it shuts down.
};

struct AdminSettings {
  std::string
      token;  ///< Empty leaves the admin port read-only. Loading fills it from `token_file`.
  std::string token_file;
  float room_wait_seconds = 60;  ///< A room that the admin port opened stays this long, even empty.
};

struct RulesSettings {
  std::string script;        ///< An absolute path. Empty is the program's own rules.
  float linger_seconds = 5;  ///< From the end of a match to the closing of its room.
};

struct ResultsSettings {
  std::string url;    ///< Each finished match is posted here. Empty posts nothing.
  std::string token;  ///< Sent as a bearer token. Loading fills it from `token_file`.
  std::string token_file;
  std::string ca_file;  ///< Authorities to trust for https. Empty is the system's.
};

struct Limits {
  int clients = 4096;
  int players_per_room = 64;
  int rooms = 256;
  int bytes_per_second = 256000;  ///< Sent to each client; 0 is unlimited.
  int messages_per_second = 200;  ///< Taken from each client.
  float handshake_seconds = 5;    ///< From connecting to a complete Hello.
  int pending_handshakes = 1024;
  int connections_per_address = 32;      ///< 0 is unlimited.
  bool exempt_private_addresses = true;  ///< From `connections_per_address`; loopback too.
  int name_length = 32;                  ///< Of names that clients choose, in code points.
  int spectators = 1000000;              ///< On the server. They count in `clients` too.
  float idle_seconds = 0;  ///< A player who neither steers nor fires is then closed; 0 is never.
};

struct SessionSettings {
  float timeout_seconds = 5;  ///< A client that is silent for this long has dropped.
  float resume_seconds = 30;  ///< How long a dropped client's ship waits for it.
};

/// A class as it was given. What it leaves out follows `[ship]` and the weapons, which a later
/// source may still change.
struct ClassSettings {
  std::string name;
  std::array<std::optional<float>, kShipFields.size()> ship{};
  std::optional<std::vector<std::string>> weapons;
};

/// A file's triangles are scaled, then turned, then moved.
struct MeshSettings {
  std::string file;  ///< An absolute path.
  glm::vec3 position{0};
  glm::quat rotation{1, 0, 0, 0};
  glm::vec3 scale{1};

  bool operator==(const MeshSettings&) const = default;
};

/// As made here it has one weapon and no drones. load_settings gives the playable default arena.
struct Settings {
  GameSettings game;
  Limits limits;
  SessionSettings session;
  float view_radius = 0;  ///< 0 is the whole room.
  ServerSettings server;
  WebSettings web;
  TlsSettings tls;
  AuthSettings auth;
  LogSettings log;
  RecordSettings record;
  AgonesSettings agones;
  AdminSettings admin;
  ResultsSettings results;
  RulesSettings rules;
  std::map<std::string, std::string> mode_files;  ///< By the mode's name. The paths are absolute.
  std::vector<ClassSettings> classes;             ///< Loading makes the room's classes from these.
  std::vector<MeshSettings> meshes;               ///< Loading leaves the files to server/level.

  /// What loading allowed but found unwise, for the operator to read. None holds a secret.
  std::vector<std::string> warnings;
};

}  // namespace homing
