#include <gtest/gtest.h>
#include <zlib.h>

#include "end-to-end/support/process.hpp"
#include "settings/load.hpp"
#include "web/proxies.hpp"
#include "web/routes.hpp"
#include "web/site.hpp"
#include "websocket/websocket.hpp"

namespace homing::test {
namespace {

using namespace std::string_literals;
using Headers = decltype(HttpRequest::headers);

HttpRequest get_request(const std::string& path, const Headers& headers = {}) {
  return {.method = "GET", .path = path, .headers = headers};
}

struct WebRoutes : testing::Test {
  /// The status of the answer to a request for a WebSocket, with these headers changed.
  int upgrade(Headers headers, const WebCaller& caller = {.has_tls = true}) {
    headers.insert({{"host", "game.example"},
                    {"upgrade", "WebSocket"},
                    {"connection", "keep-alive, Upgrade"},
                    {"sec-websocket-version", "13"},
                    {"sec-websocket-key", random_websocket_key()}});
    const WebRoute route = route_request(get_request("/play", headers), caller, settings, modes);
    return std::holds_alternative<OpenWebSocket>(route) ? 101
                                                        : std::get<HttpResponse>(route).status;
  }

  Settings settings = parse_settings("");
  ObstacleCache levels;
  Modes modes{{Mode(settings, levels)}};
};

TEST_F(WebRoutes, OnlyTheServersOwnPageAndListedSitesMayConnect) {
  EXPECT_EQ(upgrade({}), 101);
  EXPECT_EQ(upgrade({{"origin", "https://game.example"}}), 101);
  for (const char* other : {"https://other.example", "https://game.example.other.example",
                            "https://game.example:8443", "null", ""}) {
    EXPECT_EQ(upgrade({{"origin", other}}), 403) << other;
  }
  settings.web.origins = {"https://Other.example:443/"};
  EXPECT_EQ(upgrade({{"origin", "https://other.example"}}), 101);
  EXPECT_EQ(upgrade({{"origin", "http://other.example"}}), 403);
  settings.web.origins = {"*"};
  EXPECT_EQ(upgrade({{"origin", "null"}}), 101);
}

TEST_F(WebRoutes, ANameThatPointsAtLoopbackIsNotTheServersOwn) {
  const WebCaller here{.is_loopback = true};
  EXPECT_EQ(upgrade({{"origin", "http://game.example"}}, here), 403);
  for (const std::string host : {"localhost:7777", "127.0.0.1:7777", "[::1]:7777"}) {
    EXPECT_EQ(upgrade({{"origin", "http://" + host}, {"host", host}}, here), 101) << host;
  }
}

TEST_F(WebRoutes, OtherMachinesNeedTlsUnlessPlaintextIsAllowed) {
  const WebCaller proxied{.is_forwarded = true};
  EXPECT_EQ(upgrade({}, {}), 403);
  EXPECT_EQ(upgrade({}, {.is_loopback = true}), 101);
  EXPECT_EQ(upgrade({{"x-forwarded-proto", "https"}}, {}), 403);
  EXPECT_EQ(upgrade({{"x-forwarded-proto", "https"}}, proxied), 101);
  EXPECT_EQ(upgrade({{"x-forwarded-proto", "http"}}, proxied), 403);
  settings.web.plaintext = true;
  EXPECT_EQ(upgrade({{"origin", "http://game.example"}}, {}), 101);
}

TEST_F(WebRoutes, AFaultyUpgradeIsRefused) {
  EXPECT_EQ(upgrade({{"upgrade", ""}}), 426);
  EXPECT_EQ(upgrade({{"connection", "close"}}), 426);
  EXPECT_EQ(upgrade({{"sec-websocket-version", "8"}}), 426);
  EXPECT_EQ(upgrade({{"sec-websocket-key", "short=="}}), 400);
}

struct WebSite : testing::Test {
  WebSite() {
    std::filesystem::create_directories(folder.path() / "page/art");
    folder.write("secret.txt", "secret");
    folder.write("page/index.html", std::string(5000, 'x'));
    site.emplace(WebSettings{.directory = folder.path() / "page"});
  }

  FileResponse get(const std::string& path, const Headers& headers = {}) {
    return site->answer(get_request(path, headers));
  }

  ScratchFolder folder;
  std::optional<Site> site;
};

TEST_F(WebSite, NoPathLeavesTheFolderOrShowsAHiddenFile) {
  folder.write("page/.env", "secret");
  std::filesystem::create_symlink("../secret.txt", folder.path() / "page/link.txt");
  for (const std::string& path :
       {"/../secret.txt"s, "/%2e%2e/secret.txt"s, "/art/..%2f..%2fsecret.txt"s, "../secret.txt"s,
        "/" + (folder.path() / "secret.txt").string(), "/link.txt"s, "/.env"s, "/index.html%00"s,
        "/%"s, "/art/"s, "/" + std::string(5000, 'a')}) {
    EXPECT_EQ(get(path).status, 404) << path;
  }
}

TEST_F(WebSite, ServesFilesOfAnyNameAndRedirectsToAFoldersSlash) {
  folder.write("page/art/größe 1.PNG", "picture");
  FileResponse picture = get("/art/gr%C3%B6%C3%9Fe%201.PNG");
  EXPECT_NE(picture.start.find("image/png"), std::string::npos);
  EXPECT_EQ(picture.read(100), "picture");
  EXPECT_NE(get("/art").start.find("Location: ./art/\r\n"), std::string::npos);
}

TEST_F(WebSite, CompressesForThoseWhoAskAndNoticesAChange) {
  const auto unzipped = [&](FileResponse response) {
    gzFile file = gzopen(folder.write("body.gz", response.read(100)).c_str(), "rb");
    std::string text(10000, '\0');
    text.resize(gzread(file, text.data(), text.size()));
    gzclose(file);
    return text;
  };
  const Headers gzip{{"accept-encoding", "br, gzip"}};
  EXPECT_EQ(unzipped(get("/", gzip)), std::string(5000, 'x'));
  EXPECT_EQ(get("/", {{"accept-encoding", "gzip;q=0"}}).unread, 5000U);

  const std::string head = get("/").start;
  const std::size_t tag = head.find('"');
  const Headers held{{"if-none-match", head.substr(tag, head.find('\r', tag) - tag)}};
  EXPECT_EQ(get("/", held).status, 304);
  folder.write("page/index.html", std::string(6000, 'y'));
  EXPECT_EQ(get("/", held).status, 200);
  EXPECT_EQ(unzipped(get("/", gzip)), std::string(6000, 'y'));
}

TEST(Proxies, TheClientIsTheLastHopThatIsNotTrusted) {
  const TrustedProxies proxies({"10.0.0.0/8", "fd00::1"});
  const auto client = [&](const char* peer, const char* header) {
    return proxies.forwarded_client(*parse_ip_address(peer), header);
  };
  EXPECT_EQ(client("10.1.1.1", "192.0.2.9, 192.0.2.1, 10.2.2.2"), parse_ip_address("192.0.2.1"));
  EXPECT_EQ(client("fd00::1", "[2001:db8::1]:5000"), parse_ip_address("2001:db8::1"));
  EXPECT_EQ(client("10.1.1.1", "192.0.2.1:5000"), parse_ip_address("192.0.2.1"));
  EXPECT_EQ(client("11.1.1.1", "192.0.2.1"), std::nullopt);
  EXPECT_EQ(client("10.1.1.1", "192.0.2.1, unknown"), std::nullopt);
}

TEST(Proxies, BothVersionsOfTheHeaderAreReadHoweverTheyAreCut) {
  for (const std::string& header :
       {"PROXY TCP4 192.0.2.1 192.0.2.2 258 7777\r\n"s,
        "\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0F\xC0\0\2\1\xC0\0\2\2\1\2\0\7\4\0\0"s}) {
    for (std::size_t size = 1; size < header.size(); ++size) {
      EXPECT_EQ(ProxyHeader::read(header.substr(0, size)).progress, ProxyHeader::Progress::partial);
    }
    const ProxyHeader read = ProxyHeader::read(header + "GET");
    EXPECT_EQ(read.size, header.size());
    EXPECT_EQ(read.client, parse_ip_address("192.0.2.1"));
    EXPECT_EQ(read.port, 258);
  }
  EXPECT_EQ(ProxyHeader::read("PROXY TCP4 x y 1 2\r\n").progress, ProxyHeader::Progress::malformed);
  EXPECT_EQ(ProxyHeader::read("POST /").progress, ProxyHeader::Progress::absent);
}

TEST(WebSockets, AFragmentedMessageArrivesAndAPingWithinItIsAnswered) {
  WebSocket server(WebSocket::Role::server, 100);
  const std::string frames = "\x02\x81\0\0\0\0a\x89\x81\0\0\0\0p\x80\x81\0\0\0\0b"s;
  EXPECT_EQ(text_of_bytes(server.receive(bytes_of_text(frames))), "ab");
  EXPECT_EQ(text_of_bytes(server.take_output()), "\x8A\x01p");
}

TEST(WebSockets, AFaultIsNamedAndClosesIt) {
  std::string pings;
  for (int i = 0; i <= WebSocket::kMaxIdleFrames; ++i) {
    pings += "\x89\x80\0\0\0\0"s;
  }
  for (const auto& [frames, word] : {std::pair{"\x81\x81\0\0\0\0a"s, "binary"},
                                     {"\x82\xFE\1\0\0\0\0\0a"s, "too long"},
                                     {"\x82\x01z"s, "malformed"},
                                     {pings, "too many"}}) {
    WebSocket server(WebSocket::Role::server, 100);
    EXPECT_TRUE(server.receive(bytes_of_text(frames)).empty());
    EXPECT_FALSE(server.is_receiving());
    EXPECT_NE(server.fault().find(word), std::string::npos) << server.fault();
    EXPECT_EQ(server.take_output().at(0), 0x88) << word;
  }
}

}  // namespace
}  // namespace homing::test
