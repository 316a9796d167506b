// Any bytes that open a connection, read as a proxy's header and as a request. No response can be
// made to carry a header of the caller's, and no file from outside the folder is served.

#include <cstdint>
#include <cstdlib>

#include "settings/load.hpp"
#include "web/proxies.hpp"
#include "web/routes.hpp"
#include "web/site.hpp"

namespace {

using namespace homing;

void require(bool holds) {
  if (!holds) {
    std::abort();
  }
}

void answer(const HttpRequest& request, const WebCaller& caller) {
  static const Settings kSettings = parse_settings("[web]\norigins = ['https://a.example']");
  static ObstacleCache levels;
  static const Modes kModes({Mode(kSettings, levels)});
  static Site site({.directory = HOMING_FUZZ_SITE});

  const WebRoute route = route_request(request, caller, kSettings, kModes);
  if (const auto* response = std::get_if<HttpResponse>(&route)) {
    for (const auto& [name, value] : response->headers) {
      require(value.find_first_of("\r\n") == std::string::npos);
    }
  }
  if (FileResponse file = site.answer(request); file.status == 200 && file.file) {
    require(request.method == "HEAD" || file.read(100) == "public\n");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (bytes.empty()) {
    return 0;
  }
  const std::optional<AddressRange> range = AddressRange::parse(bytes);
  require(!range || range->holds(range->base));

  const ProxyHeader header = ProxyHeader::read(bytes);
  require(header.size <= size && header.size <= ProxyHeader::kMaxBytes);
  bytes.remove_prefix(header.size);

  HttpRequestReader reader(kMaxWebRequestBytes);
  if (reader.feed(bytes) == HttpRequestReader::Progress::whole) {
    require(reader.size() <= bytes.size());
    const HttpRequest request = reader.take();
    const TrustedProxies proxies({"10.0.0.0/8"});
    const IpAddress peer = header.client.value_or(IpAddress{});
    const auto client = proxies.forwarded_client(peer, request.header("x-forwarded-for"));
    require(!client || proxies.trusts(peer));
    answer(request, {.is_loopback = true, .is_forwarded = client.has_value()});
  }
  return 0;
}
