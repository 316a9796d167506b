// The client library in a host that does not suit it.

#include <gtest/gtest.h>

#include <cfenv>

#include "end-to-end/support/server_process.hpp"
#include "homing/client.hpp"

namespace homing::test {
namespace {

ServerSetup range_to_visit() {
  return {.config = HOMING_TESTS_DIR "/end-to-end/bindings/firing_range.toml"};
}

TEST(Guest, TheLibraryNeedsNeitherOpenSslNorHighway) {
  const std::string needs = run({"readelf", "-d", HOMING_C_LIBRARY}).output;
  EXPECT_NE(needs.find("[libc.so"), std::string::npos) << needs;
  EXPECT_EQ(needs.find("libssl"), std::string::npos) << needs;
  EXPECT_EQ(needs.find("libcrypto"), std::string::npos) << needs;
  EXPECT_EQ(needs.find("libhwy"), std::string::npos) << needs;
}

TEST(Guest, AHostThatExportsItsOwnOpenSslPlays) {
  const Finished test = run({HOMING_C_OPENSSL_TEST, ServerProcess(range_to_visit()).address()});
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(Guest, AHostMayUnloadTheLibraryDuringANameLookUp) {
  const Finished test = run({HOMING_C_UNLOAD_TEST, HOMING_C_LIBRARY});
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(Guest, AHostInCWithItsOwnFloatModePlaysOnAndKeepsIt) {
  const Finished test = run({HOMING_C_FLOAT_TEST, ServerProcess(range_to_visit()).address()});
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(Guest, AHostInCppWithItsOwnFloatModePlaysOnAndHasItInItsListeners) {
  constexpr WeaponIndex kCloud = 1;
  const ServerProcess server(range_to_visit());
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  const int traps = fegetexcept();
  const auto expect_hosts_mode = [&] {
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    EXPECT_EQ(fegetexcept(), traps);
  };

  Client client({.server = server.address()});
  int snapshots = 0;
  int updates = 0;
  client.on_snapshot([&](const World&) { ++snapshots, expect_hosts_mode(); });
  client.on_update([&] { ++updates, expect_hosts_mode(); });
  const auto frame = [&]() -> const World& {
    client.poll();
    return client.sample();
  };
  EXPECT_TRUE(eventually([&] { return frame().ships.size() == 2; }));
  client.fire(kCloud, {0, 0, 1}, ShipId{1});
  EXPECT_TRUE(eventually([&] { return frame().missiles.size() == 64; }));
  const std::uint64_t enough = client.stats().checksums + 5;
  EXPECT_TRUE(eventually([&] { return frame(), client.stats().checksums >= enough; }));

  EXPECT_EQ(client.stats().checksum_failures, 0U);
  EXPECT_GT(snapshots, 0);
  EXPECT_GT(updates, 0);
  expect_hosts_mode();
  std::fesetenv(FE_DFL_ENV);
}

}  // namespace
}  // namespace homing::test
