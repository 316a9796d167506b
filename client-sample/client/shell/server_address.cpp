#include "client/shell/server_address.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace homing {
namespace {

[[noreturn]] void refuse_address(std::string_view text, std::string_view fault) {
  throw std::invalid_argument(
      std::string("bad server address \"").append(text).append("\": ").append(fault));
}

std::uint16_t parse_port(std::string_view digits, std::string_view text) {
  std::uint16_t port = 0;
  const char* const end = digits.data() + digits.size();
  const auto result = std::from_chars(digits.data(), end, port);
  if (result.ec != std::errc{} || result.ptr != end || port == 0) {
    refuse_address(text, "the port must be a number from 1 to 65535");
  }
  return port;
}

}  // namespace

ServerAddress parse_server_address(std::string_view text) {
  if (std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c == '/'; })) {
    refuse_address(text, "write it as HOST:PORT, as in 127.0.0.1:7777");
  }

  std::string_view host = text.substr(0, text.find(':'));
  std::string_view rest = text.substr(host.size());
  if (text.starts_with('[')) {
    const std::size_t bracket = text.find(']');
    if (bracket == std::string_view::npos) {
      refuse_address(text, "the closing bracket is missing");
    }
    host = text.substr(1, bracket - 1);
    rest = text.substr(bracket + 1);
  } else if (std::ranges::count(text, ':') > 1) {
    refuse_address(text, "an IPv6 address goes in brackets, as in [::1]:7777");
  }
  if (host.empty() || host.find_first_of("[]") != std::string_view::npos ||
      (!rest.empty() && rest.front() != ':')) {
    refuse_address(text, "write it as HOST:PORT, as in 127.0.0.1:7777");
  }

  ServerAddress address{.host = std::string(host)};
  if (!rest.empty()) {
    address.port = parse_port(rest.substr(1), text);
  }
  return address;
}

std::string to_text(const ServerAddress& address) {
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  return (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

}  // namespace homing
