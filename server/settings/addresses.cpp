#include "settings/addresses.hpp"

#include <arpa/inet.h>

#include <charconv>
#include <string>

namespace homing {

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  const std::string as_ipv6 = (text.find(':') == text.npos ? "::ffff:" : "") + std::string(text);
  IpAddress address{};
  const bool is_valid = text.find_first_of(".:") != text.npos && text.find('\0') == text.npos &&
                        inet_pton(AF_INET6, as_ipv6.c_str(), address.data()) == 1;
  return is_valid ? std::optional(address) : std::nullopt;
}

bool is_loopback(const IpAddress& address) {
  static const AddressRange kIpv4 = *AddressRange::parse("127.0.0.0/8");
  static const AddressRange kIpv6 = *AddressRange::parse("::1");
  return kIpv4.holds(address) || kIpv6.holds(address);
}

std::optional<AddressRange> AddressRange::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::optional<IpAddress> base = parse_ip_address(text.substr(0, slash));
  const unsigned address_bits = text.find(':') == text.npos ? 32 : 128;
  unsigned bits = address_bits;
  if (slash != text.npos) {
    const auto [end, error] = std::from_chars(text.begin() + slash + 1, text.end(), bits);
    if (error != std::errc{} || end != text.end() || bits > address_bits) {
      return std::nullopt;
    }
  }
  return base ? std::optional(AddressRange{*base, 128 - address_bits + bits}) : std::nullopt;
}

bool AddressRange::holds(const IpAddress& address) const {
  for (unsigned bit = 0; bit < prefix_bits; ++bit) {
    if (((address[bit / 8] ^ base[bit / 8]) & (0x80U >> bit % 8)) != 0) {
      return false;
    }
  }
  return true;
}

}  // namespace homing
