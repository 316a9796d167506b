// A stream's first frame, through the lobby. The input is also signed as a token's header and
// claims, since no fuzzer gets past a signature by itself.

#include <openssl/hmac.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "lobby/lobby.hpp"
#include "lobby/name_rules.hpp"

namespace homing {
namespace {

constexpr std::string_view kSecret = "secret";

std::string base64url(Bytes bytes) {
  std::string text(bytes.size() * 2 + 4, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                              static_cast<int>(bytes.size())));
  std::erase(text, '=');
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::string with_signature(const std::string& content) {
  std::array<std::uint8_t, 32> mac{};
  HMAC(EVP_sha256(), kSecret.data(), kSecret.size(),
       reinterpret_cast<const unsigned char*>(content.data()), content.size(), mac.data(), nullptr);
  return content + "." + base64url(mac);
}

void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

void knock(Bytes message, std::string_view secret) {
  Settings settings;
  settings.auth.secret = secret;
  settings.game.room.teams = {"red", "blue"};
  ObstacleCache levels;
  const Mode usual(settings, levels);
  settings.game.mode = "duel";
  const auto modes = std::make_shared<Modes>(std::vector{usual, Mode(settings, levels)});
  Lobby lobby(settings, modes, 2, [] { return Credentials{.session = SessionId{1}}; });

  const Admission admission = lobby.admit(ConnectionId{1}, message, WallTime{});
  if (const auto* admitted = std::get_if<Admitted>(&admission)) {
    const Ticket& ticket = admitted->ticket;
    const int max_length = secret.empty() ? settings.limits.name_length : kMaxNameBytes;
    require(!name_problem(ticket.name, max_length));
    require(!name_problem(ticket.room, max_length));
    require(ticket.team.empty() || usual.team_named(ticket.team) != 0);
    require(modes->find(ticket.mode) != nullptr);
    require(lobby.session_ended(ticket.credentials.session, ticket.connection));
  }
  require(lobby.seats() == 0);
}

void knock_with_token(const std::string& token) {
  const std::vector<std::uint8_t> frame = to_frame(Hello{.token = token});
  knock(Bytes(frame).subspan(kFramePrefixBytes), kSecret);
}

}  // namespace
}  // namespace homing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing;
  const Bytes input(data, std::min(size, kMaxClientFrameBytes));
  knock(input, "");
  knock(input, kSecret);

  const std::string hs256_header = "eyJhbGciOiJIUzI1NiJ9";
  knock_with_token(with_signature(hs256_header + "." + base64url(input)));
  knock_with_token(with_signature(base64url(input) + ".e30"));
  knock_with_token(with_signature({input.begin(), input.end()}));
  return 0;
}
