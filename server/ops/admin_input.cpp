#include "ops/admin_input.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <array>
#include <cctype>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "ops/log.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

constexpr int kMaxBodyDepth = 16;
constexpr std::string_view kExampleBody = R"({"name":"match-1","mode":"duel"})";

std::array<unsigned char, SHA256_DIGEST_LENGTH> sha256_of(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  if (SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data()) ==
      nullptr) {
    throw std::runtime_error("SHA-256 failed");
  }
  return digest;
}

/// False unless all of `digits` is a number that fits.
template <typename Number>
bool read_digits(std::string_view digits, int base, Number& number) {
  const char* end = digits.data() + digits.size();
  const std::from_chars_result read = std::from_chars(digits.data(), end, number, base);
  return read.ec == std::errc{} && read.ptr == end;
}

nlohmann::json parse_body(std::string_view body) {
  using Json = nlohmann::json;

  // The parser would take one for the end, and ignore the rest.
  if (body.find('\0') != std::string_view::npos) {
    throw BadAdminInput("bad_json", "the body has a zero byte; send it as UTF-8, not UTF-16");
  }
  std::set<std::string> keys;
  const auto check = [&keys](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kMaxBodyDepth) {
      throw BadAdminInput("bad_json", fmt::format("the body nests over {} deep", kMaxBodyDepth));
    }
    if (event == Json::parse_event_t::key && depth == 1 &&
        !keys.insert(parsed.get<std::string>()).second) {
      throw BadAdminInput("bad_json", "the body has the key " +
                                          quote_for_log(parsed.get<std::string>()) + " twice");
    }
    return true;
  };
  try {
    return Json::parse(body, check);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();  // It starts with the library's own code.
    throw BadAdminInput("bad_json",
                        fmt::format("the body must be JSON, such as {}:{}", kExampleBody,
                                    cause.substr(cause.find(']') + 1, 256)));
  }
}

std::string text_field(const std::string& key, const nlohmann::json& value) {
  if (!value.is_string() && !value.is_null()) {
    throw BadAdminInput("bad_body",
                        fmt::format("\"{}\" must be a string, not {}", key, value.type_name()));
  }
  return value.is_null() ? "" : value.get<std::string>();
}

}  // namespace

bool bears_token(std::string_view authorization, std::string_view token) {
  constexpr std::string_view kScheme = "bearer ";
  if (ascii_lower(authorization.substr(0, kScheme.size())) != kScheme) {
    return false;
  }
  // Digests have one length, so not even the token's length shows in the comparison.
  const auto given = sha256_of(trim_blanks(authorization.substr(kScheme.size())));
  return CRYPTO_memcmp(given.data(), sha256_of(token).data(), given.size()) == 0;
}

std::string percent_encode(std::string_view name) {
  // A client would take a segment of "." or ".." for a step through folders.
  const std::string_view kept = name == "." || name == ".." ? "" : "-._~";
  std::string segment;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool is_plain =
        (byte < 128 && std::isalnum(byte) != 0) || kept.find(letter) != std::string_view::npos;
    segment += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return segment;
}

std::string percent_decode(std::string_view segment) {
  std::string name;
  for (std::size_t i = 0; i < segment.size(); ++i) {
    auto byte = static_cast<unsigned char>(segment[i]);
    if (byte == '%') {
      if (i + 2 >= segment.size() || !read_digits(segment.substr(i + 1, 2), 16, byte)) {
        throw BadAdminInput("bad_path",
                            "a % in the path must be followed by two hex digits; "
                            "write %25 for the sign itself");
      }
      i += 2;
    }
    name += static_cast<char>(byte);
  }
  return name;
}

ShipId parse_ship_id(std::string_view segment) {
  std::uint32_t id = 0;
  if (!read_digits(segment, 10, id)) {
    throw BadAdminInput("bad_path", "a player is named by its ship's id, a whole number, not by " +
                                        quote_for_log(segment));
  }
  return ShipId{id};
}

RoomRequest parse_room_request(std::string_view body) {
  const nlohmann::json document = parse_body(body);
  if (!document.is_object()) {
    throw BadAdminInput("bad_body",
                        fmt::format("the body must be an object, such as {}", kExampleBody));
  }

  RoomRequest request;
  for (const auto& [key, value] : document.items()) {
    if (key != "name" && key != "mode") {
      throw BadAdminInput(
          "bad_body",
          fmt::format(R"(unknown key {}; the keys are "name" and "mode")", quote_for_log(key)));
    }
    (key == "name" ? request.name : request.mode) = text_field(key, value);
  }
  if (request.name.empty()) {
    throw BadAdminInput("bad_body", "\"name\" is missing or empty");
  }
  return request;
}

}  // namespace homing
