// jwt::decode parses a token before it checks the signature, asserts on an unknown algorithm,
// compares signatures in variable time and reads the clock. So reading uses the library's parts,
// signature first: nothing is decoded that the holder of the secret did not sign.

#include "lobby/token.hpp"

#include <openssl/crypto.h>

#include <algorithm>
#include <jwt/jwt.hpp>
#include <optional>

#include "world/value_json.hpp"

namespace homing {
namespace {

using TokenJson = nlohmann::json;

/// An issuer whose clock runs a little ahead of ours stamps `nbf` in our future.
constexpr double kNotBeforeLeewaySeconds = 30;

bool has_token_shape(std::string_view token) {
  constexpr std::string_view kAlphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.";
  return std::ranges::count(token, '.') == 2 &&
         token.find_first_not_of(kAlphabet) == std::string_view::npos;
}

bool is_signed(std::string_view content, std::string_view signature, std::string_view secret) {
  const auto [mac, error] = jwt::HMACSign<jwt::algo::HS256>::sign({secret.data(), secret.size()},
                                                                  {content.data(), content.size()});
  std::string expected = jwt::base64_encode(mac.data(), mac.size());
  expected.resize(jwt::base64_uri_encode(expected.data(), expected.size()));
  return !error && signature.size() == expected.size() &&
         CRYPTO_memcmp(signature.data(), expected.data(), expected.size()) == 0;
}

TokenJson decode_part(std::string_view part) {
  return TokenJson::parse(jwt::base64_uri_decode(part.data(), part.size()), nullptr, false);
}

/// Null if it is absent, as libraries in some languages also write it.
const TokenJson& member(const TokenJson& object, const char* name) {
  static const TokenJson kAbsent;
  const auto found = object.find(name);
  return found == object.end() ? kAbsent : *found;
}

std::optional<BadToken> check_period(const TokenJson& payload, WallTime now) {
  const double seconds = std::chrono::duration<double>(now.time_since_epoch()).count();
  const TokenJson& expires = member(payload, "exp");
  const TokenJson& starts = member(payload, "nbf");
  if (!expires.is_number()) {
    return BadToken{"the token needs an exp claim that is a number"};
  }
  if (seconds >= expires.get<double>()) {
    return BadToken{"the token has expired"};
  }
  if (!starts.is_null() &&
      (!starts.is_number() || seconds + kNotBeforeLeewaySeconds < starts.get<double>())) {
    return BadToken{"the token is not valid yet"};
  }
  return std::nullopt;
}

bool is_meant_for(std::string_view audience, const TokenJson& payload) {
  const TokenJson& named = member(payload, "aud");
  const TokenJson wanted = std::string(audience);
  return named.is_array() ? std::find(named.begin(), named.end(), wanted) != named.end()
                          : named == wanted;
}

// NOLINTNEXTLINE(misc-no-recursion): it goes no further than `depth`.
bool is_within_depth(const TokenJson& json, int depth) {
  if (!json.is_structured()) {
    return true;
  }
  bool is_within = depth > 0;
  for (auto inner = json.begin(); is_within && inner != json.end(); ++inner) {
    is_within = is_within_depth(*inner, depth - 1);
  }
  return is_within;
}

ValueTable all_claims(const TokenJson& payload) {
  ValueTable claims;
  for (const auto& [key, claim] : payload.items()) {
    if (is_within_depth(claim, kMaxClaimDepth)) {
      claims[key] = claim.get<Value>();
    }
  }
  return claims;
}

/// Issuers use `mode` and `name` for their own ends too, so another type is not an error.
std::string text_or_empty(const TokenJson& claim) {
  return claim.is_string() ? claim.get<std::string>() : "";
}

std::variant<Claims, BadToken> read_claims(const TokenJson& payload) {
  const TokenJson& name = member(payload, "sub");
  const TokenJson& room = member(payload, "room");
  const TokenJson& team = member(payload, "team");
  const TokenJson& spectate = member(payload, "spectate");
  if (!name.is_string()) {
    return BadToken{"the token needs a sub claim that is a string"};
  }
  if (!(room.is_null() || room.is_string()) || !(team.is_null() || team.is_string())) {
    return BadToken{"the token's room and team claims must be strings"};
  }
  if (!spectate.is_null() && !spectate.is_boolean()) {
    return BadToken{"the token's spectate claim must be true or false"};
  }
  return Claims{.name = name.get<std::string>(),
                .room = text_or_empty(room),
                .team = text_or_empty(team),
                .spectate = spectate.is_boolean() && spectate.get<bool>(),
                .mode = text_or_empty(member(payload, "mode")),
                .shown_name = text_or_empty(member(payload, "name")),
                .all = all_claims(payload)};
}

}  // namespace

Value claim_from_text(std::string_view text) {
  const TokenJson json = TokenJson::parse(text, nullptr, false);
  return !json.is_discarded() && is_within_depth(json, kMaxClaimDepth) ? json.get<Value>()
                                                                       : Value(std::string(text));
}

std::string make_token(const Claims& claims, WallTime expires, std::string_view secret,
                       std::string_view audience) {
  TokenJson payload = Value(claims.all);
  payload["sub"] = claims.name;
  payload["exp"] = std::chrono::floor<std::chrono::seconds>(expires.time_since_epoch()).count();
  const auto add_unless_empty = [&payload](const char* key, std::string_view text) {
    if (!text.empty()) {
      payload[key] = text;
    }
  };
  add_unless_empty("room", claims.room);
  add_unless_empty("team", claims.team);
  add_unless_empty("mode", claims.mode);
  add_unless_empty("name", claims.shown_name);
  add_unless_empty("aud", audience);
  if (claims.spectate) {
    payload["spectate"] = true;
  }

  jwt::jwt_object token{jwt::params::algorithm(jwt::algorithm::HS256),
                        jwt::params::secret({secret.data(), secret.size()})};
  for (const auto& [key, claim] : payload.items()) {
    // Unless told to overwrite, the library drops a name that differs from another only in case.
    token.payload().add_claim(key, claim, true);
  }
  return token.signature();
}

std::variant<Claims, BadToken> read_token(std::string_view token, std::string_view secret,
                                          WallTime now, std::string_view audience) {
  if (!has_token_shape(token)) {
    return BadToken{"the token is not a JSON Web Token"};
  }
  const std::string_view content = token.substr(0, token.rfind('.'));
  if (!is_signed(content, token.substr(content.size() + 1), secret)) {
    return BadToken{"the token's signature is not HS256 with this server's secret"};
  }

  const std::size_t dot = content.find('.');
  const TokenJson header = decode_part(content.substr(0, dot));
  const TokenJson payload = decode_part(content.substr(dot + 1));
  if (member(header, "alg") != "HS256" || !member(header, "crit").is_null()) {
    return BadToken{"the token's header must name HS256, and no critical extension"};
  }
  if (std::optional<BadToken> problem = check_period(payload, now)) {
    return *std::move(problem);
  }
  if (!audience.empty() && !is_meant_for(audience, payload)) {
    return BadToken{"the token's aud claim does not name this server's audience"};
  }
  return read_claims(payload);
}

}  // namespace homing
