#include "web/proxies.hpp"

#include <algorithm>
#include <charconv>

#include "settings/text.hpp"

namespace homing {
namespace {

using ProxyProgress = ProxyHeader::Progress;

constexpr std::string_view kProxyV1Signature = "PROXY ";
constexpr std::string_view kProxyV2Signature{"\r\n\r\n\0\r\nQUIT\n", 12};

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find(' '));
  line.remove_prefix(std::min(line.size(), word.size() + 1));
  return word;
}

std::optional<std::uint16_t> parse_proxy_port(std::string_view digits) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), port);
  return error == std::errc{} && end == digits.end() ? std::optional(port) : std::nullopt;
}

/// "PROXY TCP4 CLIENT SERVER CLIENT_PORT SERVER_PORT\r\n", or "PROXY UNKNOWN ...\r\n".
ProxyHeader read_proxy_line(std::string_view opening) {
  constexpr std::size_t kMaxLineBytes = 107;
  const std::size_t end = opening.substr(0, kMaxLineBytes).find("\r\n");
  if (end == std::string_view::npos) {
    return {opening.size() < kMaxLineBytes ? ProxyProgress::partial : ProxyProgress::malformed};
  }
  std::string_view line = opening.substr(0, end).substr(kProxyV1Signature.size());
  const std::string_view family = take_word(line);
  if (family == "UNKNOWN") {
    return {ProxyProgress::whole, end + 2};
  }
  const auto client = parse_ip_address(take_word(line));
  const auto server = parse_ip_address(take_word(line));
  const auto port = parse_proxy_port(take_word(line));
  if ((family != "TCP4" && family != "TCP6") || !client || !server || !port ||
      !parse_proxy_port(line)) {
    return {ProxyProgress::malformed};
  }
  return {ProxyProgress::whole, end + 2, client, *port};
}

/// The signature, a command, a family and the size of the rest: both addresses, both ports, and
/// extras that we skip.
ProxyHeader read_proxy_block(std::string_view opening) {
  constexpr std::size_t kFixedBytes = 16;
  constexpr char kLocalCommand = 0x20;
  constexpr char kProxyCommand = 0x21;
  constexpr char kTcpOverIpv4 = 0x11;
  constexpr char kTcpOverIpv6 = 0x21;
  const auto number_at = [opening](std::size_t at) {
    return static_cast<std::uint16_t>(static_cast<std::uint8_t>(opening[at]) * 256U +
                                      static_cast<std::uint8_t>(opening[at + 1]));
  };

  if (opening.size() < kFixedBytes) {
    return {ProxyProgress::partial};
  }
  const char command = opening[12];
  const char family = opening[13];
  const std::size_t size = kFixedBytes + number_at(14);
  if ((command != kLocalCommand && command != kProxyCommand) || size > ProxyHeader::kMaxBytes) {
    return {ProxyProgress::malformed};
  }
  if (opening.size() < size) {
    return {ProxyProgress::partial};
  }
  if (command == kLocalCommand || (family != kTcpOverIpv4 && family != kTcpOverIpv6)) {
    return {ProxyProgress::whole, size};
  }

  const std::size_t address_bytes = family == kTcpOverIpv4 ? 4 : 16;
  const std::size_t ports_at = kFixedBytes + 2 * address_bytes;
  if (size < ports_at + 4) {
    return {ProxyProgress::malformed};
  }
  IpAddress client{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
  std::ranges::copy(opening.substr(kFixedBytes, address_bytes), client.end() - address_bytes);
  return {ProxyProgress::whole, size, client, number_at(ports_at)};
}

/// Some proxies add the port, as in "192.0.2.1:5000" and "[2001:db8::1]:5000".
std::optional<IpAddress> parse_hop(std::string_view hop) {
  if (hop.starts_with('[')) {
    return parse_ip_address(hop.substr(1, hop.find(']') - 1));
  }
  return parse_ip_address(std::ranges::count(hop, ':') == 1 ? hop.substr(0, hop.find(':')) : hop);
}

}  // namespace

ProxyHeader ProxyHeader::read(std::string_view opening) {
  if (opening.starts_with(kProxyV1Signature)) {
    return read_proxy_line(opening);
  }
  if (opening.starts_with(kProxyV2Signature)) {
    return read_proxy_block(opening);
  }
  const bool may_be =
      kProxyV1Signature.starts_with(opening) || kProxyV2Signature.starts_with(opening);
  return {may_be ? Progress::partial : Progress::absent};
}

TrustedProxies::TrustedProxies(const std::vector<std::string>& ranges) {
  for (const std::string& range : ranges) {
    ranges_.push_back(AddressRange::parse(range).value());
  }
}

bool TrustedProxies::trusts(const IpAddress& peer) const {
  return std::ranges::any_of(ranges_, [&](const AddressRange& range) { return range.holds(peer); });
}

std::optional<IpAddress> TrustedProxies::forwarded_client(const IpAddress& peer,
                                                          std::string_view forwarded_for) const {
  std::optional<IpAddress> client;
  while (trusts(client.value_or(peer))) {
    const std::size_t comma = forwarded_for.rfind(',');
    const bool is_first = comma == std::string_view::npos;
    const auto hop = parse_hop(trim_blanks(forwarded_for.substr(is_first ? 0 : comma + 1)));
    if (!hop) {
      break;
    }
    client = hop;
    forwarded_for = forwarded_for.substr(0, is_first ? 0 : comma);
  }
  return client;
}

}  // namespace homing
