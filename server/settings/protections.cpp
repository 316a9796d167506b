// Catches the settings that would leave a server more open than its operator thinks.

#include <fmt/format.h>

#include <array>

#include "settings/addresses.hpp"
#include "settings/draft.hpp"

namespace homing {
namespace {

/// RFC 7518 asks for an HS256 key as long as the hash. A shorter one can be guessed offline from
/// any one token.
constexpr std::size_t kSoundSecretBytes = 32;

/// A bearer token can be guessed only by asking the server.
constexpr std::size_t kSoundTokenBytes = 16;

struct Protection {
  const char* key;
  bool is_on;  ///< By this key, or by another that does its job.
  const char* without_it;
};

auto protections_of(const Settings& settings) {
  const AuthSettings& auth = settings.auth;
  const TlsSettings& tls = settings.tls;
  const bool has_secret = !auth.secret.empty() || !auth.secret_file.empty();
  const bool signs_results =
      !settings.results.token.empty() || !settings.results.token_file.empty();
  return std::to_array<Protection>({
      {"auth.secret", has_secret, "anyone may join"},
      {"auth.secret_file", has_secret, "anyone may join"},
      {"auth.audience", !auth.audience.empty(), "tokens for other services are admitted"},
      {"results.token", signs_results, "results carry no credential"},
      {"results.token_file", signs_results, "results carry no credential"},
      {"tls.certificate", !tls.certificate.empty(), "the server signs its own certificate"},
      {"tls.key", !tls.key.empty(), "the server signs its own certificate"},
      {"tls.state_directory", !tls.state_directory.empty() || !tls.certificate.empty(),
       "the fingerprint changes with each start"},
  });
}

bool is_loopback_address(const std::string& address) {
  const std::optional<IpAddress> parsed = parse_ip_address(address);
  return parsed && is_loopback(*parsed);
}

}  // namespace

// Compose and shells turn a variable that was never set into an empty one, without a word.
void refuse_emptied_protections(const SettingsDraft& draft) {
  for (const Protection& protection : protections_of(draft.settings)) {
    if (!protection.is_on && draft.once_filled.contains(protection.key)) {
      draft.blame({protection.key},
                  fmt::format("an empty value would switch off {}, and then {}. Give it a value or "
                              "leave it out. To do without, remove the key where it is set",
                              protection.key, protection.without_it));
    }
  }
}

std::vector<std::string> weak_protections(const SettingsDraft& draft) {
  const Settings& settings = draft.settings;
  std::vector<std::string> warnings;

  // A saved file spells out every empty key, so only variables are worth a word.
  for (const Protection& protection : protections_of(settings)) {
    const auto origin = draft.origins.find(protection.key);
    if (!protection.is_on && origin != draft.origins.end() &&
        origin->second.starts_with("HOMING_") && origin->second.find(':') == std::string::npos) {
      warnings.push_back(fmt::format("{} is empty, so {}", origin->second, protection.without_it));
    }
  }

  const std::string& secret = settings.auth.secret;
  if (!secret.empty() && secret.size() < kSoundSecretBytes) {
    warnings.push_back(fmt::format(
        "the secret for tokens is weak: it is shorter than {0} bytes, and whoever guesses it can "
        "join as anyone. Make one with: openssl rand -hex {0}",
        kSoundSecretBytes));
  }
  if (secret.empty() && !is_loopback_address(settings.server.bind)) {
    warnings.push_back(
        fmt::format("anyone who can reach this server may join: server.bind is {}, and no token is "
                    "needed. Set auth.secret_file to require one",
                    settings.server.bind));
  }
  if (settings.web.enabled && settings.web.plaintext &&
      !is_loopback_address(settings.server.bind)) {
    warnings.emplace_back(
        "web.plaintext is on: whoever is on the network between a browser and this server can "
        "read and change the page, the game, its chat and its tokens");
  }
  const std::string& token = settings.admin.token;
  if (!token.empty() && token.size() < kSoundTokenBytes &&
      !is_loopback_address(settings.server.admin_bind)) {
    warnings.push_back(fmt::format(
        "admin.token is weak: it is shorter than {0} bytes, and whoever guesses it can close any "
        "room. Make one with: openssl rand -hex {0}",
        kSoundTokenBytes));
  }
  return warnings;
}

}  // namespace homing
