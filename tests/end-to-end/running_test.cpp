#include <gtest/gtest.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <csignal>

#include "end-to-end/party.hpp"
#include "end-to-end/raw_client.hpp"
#include "end-to-end/support/certificates.hpp"

namespace homing::test {
namespace {

Finished run_homing_server(std::vector<std::string> arguments, const ProcessOptions& options = {}) {
  arguments.insert(arguments.begin(), program("homing-server"));
  return run(arguments, options);
}

/// unshare with these flags, or nothing where this machine does not allow it.
std::vector<std::string> in_namespaces(const std::vector<std::string>& flags) {
  std::vector<std::string> launcher{"unshare", "--map-root-user"};
  launcher.insert(launcher.end(), flags.begin(), flags.end());
  std::vector<std::string> trial = launcher;
  trial.emplace_back("true");
  return run(trial).exit_code == 0 ? launcher : std::vector<std::string>();
}

pid_t child_of(pid_t parent) {
  const std::string id = std::to_string(parent);
  return std::stoi(read_file("/proc/" + id + "/task/" + id + "/children"));
}

/// One thread plays all the clients, so on a loaded machine each may be slow to answer.
const std::string kQuickToDrain = R"(
drones = []
[server]
drain_seconds = 0.5
[limits]
handshake_seconds = 60
[session]
timeout_seconds = 120
)";

void expect_graceful_stop(ServerProcess& server, pid_t pid, int clients) {
  Party party;
  for (int i = 0; i < clients; ++i) {
    party.add({.server = server.address(), .room = "room " + std::to_string(i % 10)});
  }
  const auto all_come_to = [&](const std::function<bool(const ClientStatus&)>& condition) {
    return party.play_until([&] {
      return std::ranges::all_of(party.players(),
                                 [&](Player& player) { return condition(player.client.status()); });
    });
  };
  ASSERT_TRUE(all_come_to([](const auto& status) { return status.state == ClientState::playing; }));

  kill(pid, SIGTERM);
  EXPECT_TRUE(all_come_to([](const auto& status) {
    return status.close_reason == "shutting_down" && holds(status.message, "shutting down");
  }));
  EXPECT_EQ(server.process().wait(), 0) << server.log();
}

TEST(Stopping, AsProcessOneTellsAHundredClientsWhy) {
  const auto launcher = in_namespaces({"--pid", "--fork", "--mount-proc", "--kill-child"});
  if (launcher.empty()) {
    GTEST_SKIP() << "this machine allows no process namespace";
  }
  ServerProcess server({.toml = kQuickToDrain, .launcher = launcher});
  expect_graceful_stop(server, child_of(server.process().pid()), 100);
}

TEST(Stopping, OnSeveralWorkersTellsAHundredClientsWhy) {
  ServerProcess server({.toml = kQuickToDrain, .flags = {"--threads", "3"}});
  expect_graceful_stop(server, server.process().pid(), 100);
}

TEST(Stopping, RefusesJoinsAllowsResumesAndEndsOnceEmpty) {
  ServerProcess server({.toml = kShootingRange + "[server]\ndrain_seconds = 600"});
  Party party;
  Player& player = party.join({.server = server.address()});
  server.process().signal(SIGINT);

  ASSERT_TRUE(party.play_until([&] { return holds(player.client.status().message, "shutting"); }));
  EXPECT_EQ(party.join({.server = server.address()}).client.status().close_reason, "shutting_down");
  player.client.drop();
  ASSERT_TRUE(party.play_until([&] { return player.client.stats().resumes == 1; }));
  EXPECT_NE(party.shoot_drone(player), MissileId::none);

  player.client.leave();
  EXPECT_TRUE(party.play_until([&] { return !server.process().running(); }));
  EXPECT_EQ(server.process().wait(), 0);
}

TEST(Stopping, FinishesARecordingThatReplays) {
  const ScratchFolder folder;
  ServerProcess server({.toml = kShootingRange + "[server]\ndrain_seconds = 0",
                        .flags = {"--record", folder.path()}});
  Party party;
  const MissileId missile = party.shoot_drone(party.join({.server = server.address()}));
  ASSERT_NE(missile, MissileId::none);
  ASSERT_EQ(server.stop(), 0);

  const std::string file = std::filesystem::directory_iterator(folder.path())->path();
  const std::string id = std::to_string(static_cast<std::uint64_t>(missile));
  const Finished printed = run_homing_server({"replay", file, "--print"});
  EXPECT_EQ(printed.exit_code, 0) << printed.log;
  EXPECT_FALSE(holds(printed.log, "cut short")) << printed.log;
  EXPECT_EQ(occurrences(printed.output, R"("type":"hit")"), 1U);
  EXPECT_TRUE(holds(run_homing_server({"replay", file, "--missile", id}).output, "hit"));
}

TEST(Stopping, ASecondSignalExitsAtOnce) {
  ServerProcess server({.toml = "[server]\ndrain_seconds = 600\n[session]\ntimeout_seconds = 120"});
  RawClient client(server.port());
  ASSERT_EQ(client.join({.name = "a"}), "welcome");
  server.process().signal(SIGTERM);
  ASSERT_TRUE(server.wait_for_log("draining"));
  EXPECT_EQ(server.stop(), 1);
}

TEST(Starting, ThreadsFollowACpuQuota) {
  std::vector<std::string> launcher = in_namespaces({"--mount"});
  if (launcher.empty()) {
    GTEST_SKIP() << "this machine allows no mount namespace";
  }

  // The server sees a folder of ours, with a one-CPU quota for either cgroup version.
  const ScratchFolder groups;
  std::filesystem::create_directory(groups.path() / "cpu");
  groups.write("cpu.max", "100000 100000\n");
  groups.write("cpu/cpu.cfs_quota_us", "100000\n");
  groups.write("cpu/cpu.cfs_period_us", "100000\n");
  launcher.insert(launcher.end(),
                  {"sh", "-c", R"(mount --bind "$0" /sys/fs/cgroup && exec "$@")", groups.path()});
  EXPECT_EQ(
      ServerProcess({.flags = {"--threads", "0"}, .launcher = launcher}).metric("homing_workers"),
      1);
}

TEST(Starting, ThreadsFollowAffinity) {
  const auto pin = [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
  };
  const ServerProcess server({.flags = {"--threads", "0"}, .process = {.prepare = pin}});
  EXPECT_EQ(server.metric("homing_workers"), 1);
}

TEST(Starting, RaisesTheDescriptorLimitAndWarnsIfThatIsNotEnough) {
  const auto restrict = [] {
    const rlimit low{64, 256};
    setrlimit(RLIMIT_NOFILE, &low);
  };
  ServerProcess server({.process = {.prepare = restrict}});
  rlimit limit{};
  ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_NOFILE, nullptr, &limit), 0);
  EXPECT_EQ(limit.rlim_cur, 256U);
  EXPECT_TRUE(holds(server.log(), "limit of 256 descriptors"));
}

TEST(Starting, APortInUseIsAClearError) {
  const ServerProcess first;
  const Finished tcp =
      run_homing_server({"--port", std::to_string(first.port()), "--admin-port", "0"});
  EXPECT_EQ(tcp.exit_code, 1);
  EXPECT_TRUE(holds(tcp.log, first.address() + " (TCP): Address already in use")) << tcp.log;

  const Descriptor taken = bind_socket(SOCK_DGRAM);
  const std::string port = std::to_string(local_port(taken));
  const Finished udp = run_homing_server({"--port", port, "--admin-port", "0"});
  EXPECT_EQ(udp.exit_code, 1);
  EXPECT_TRUE(holds(udp.log, port) && holds(udp.log, "Address already in use")) << udp.log;
}

TEST(Starting, AnOrchestratorsProbesAndVariablesGoUnnoticed) {
  const ServerProcess server(
      {.toml = "[limits]\nclients = 1\npending_handshakes = 2\nhandshake_seconds = 60",
       .process = {.environment = {"HOMING_PORT=tcp://127.0.0.1:7777",
                                   "HOMING_SERVICE_HOST=127.0.0.1",
                                   "HOMING_SERVER_PORT_7777_TCP=tcp://127.0.0.1:7777"}}});
  for (int i = 0; i < 10; ++i) {
    const Descriptor probe = connect_socket(SOCK_STREAM, server.port());
    shutdown(probe.get(), SHUT_WR);
    read_to_end(probe);
    http_get(server.port(), "/");
    send(connect_socket(SOCK_DGRAM, server.port()).get(), "", 0, 0);
  }
  const Descriptor lingering = connect_socket(SOCK_STREAM, server.port());

  EXPECT_EQ(RawClient(server.port()).join({.name = "a"}), "welcome");
  ASSERT_TRUE(server.wait_for_log("joined"));
  const std::string since_listening = server.log().substr(server.log().find("listening on"));
  EXPECT_EQ(occurrences(since_listening, "127.0.0.1:"), 2U)
      << server.log();  // Ours, and the joiner's.
  EXPECT_EQ(server.metric("homing_refusals_total"), 0);
}

class Certificates : public testing::Test {
 protected:
  ServerSetup with(const Certificate& certificate) const {
    return {.toml = kShootingRange,
            .flags = {"--set", "tls.certificate=" + folder.write("chain.pem", certificate.chain),
                      "--set", "tls.key=" + folder.write("key.pem", certificate.key)}};
  }

  void renew(ServerProcess& server, const Certificate& certificate) const {
    folder.write("chain.pem", certificate.chain);
    folder.write("key.pem", certificate.key);
    server.process().signal(SIGHUP);
  }

  /// A new file each time, since a client reads each path only once.
  Player& join_trusting(const ServerProcess& server, const Certificate& certificate) {
    const std::string name = "trusted-" + std::to_string(party.players().size()) + ".pem";
    return party.join(
        {.server = server.address(), .ca_file = folder.write(name, certificate.chain)});
  }

  static double days_left(const ServerProcess& server) {
    const double expiry = server.metric("homing_certificate_expiry_timestamp_seconds");
    return (expiry - static_cast<double>(std::time(nullptr))) / 86400;
  }

  ScratchFolder folder;
  Party party;
};

TEST_F(Certificates, AnExpiredOneIsAWarningAndAMetric) {
  const ServerProcess server(with(issue_certificate({.from_day = -9, .until_day = -2})));
  EXPECT_TRUE(holds(server.log(), "chain.pem: the certificate \"/CN=localhost\" expired on"))
      << server.log();
  EXPECT_NEAR(days_left(server), -2, 0.1);
}

TEST_F(Certificates, AChainCutShortIsAWarning) {
  const Certificate issuer = issue_certificate({.name = "issuer"});
  Certificate leaf = issue_certificate({.issuer = &issuer});
  EXPECT_TRUE(holds(ServerProcess(with(leaf)).log(), "stops short of its issuer \"/CN=issuer\""));
  leaf.chain += issuer.chain.substr(0, 200);
  EXPECT_TRUE(holds(ServerProcess(with(leaf)).log(), "cut short"));
}

TEST_F(Certificates, SighupGivesNewJoinsTheRenewedOneWhilePlayersStay) {
  const Certificate first = issue_certificate({.until_day = 3});
  const Certificate renewed = issue_certificate({.until_day = 90});
  ServerProcess server(with(first));
  Player& player = join_trusting(server, first);

  renew(server, renewed);
  ASSERT_TRUE(party.play_until(
      [&] { return holds(server.log(), "reloaded") || !server.process().running(); }));
  EXPECT_TRUE(join_trusting(server, renewed).is(ClientState::playing));
  EXPECT_EQ(join_trusting(server, first).client.status().close_reason, "untrusted");
  EXPECT_NEAR(days_left(server), 90, 0.1);
  EXPECT_NE(party.shoot_drone(player), MissileId::none);
  EXPECT_EQ(player.client.stats().resumes, 0U);
}

TEST_F(Certificates, SighupKeepsTheOneInUseWhenTheNewOneIsBad) {
  const Certificate first = issue_certificate();
  const Certificate other = issue_certificate();
  ServerProcess server(with(first));

  const std::vector<std::pair<Certificate, std::string>> bad{
      {{other.chain, first.key}, "does not belong"},
      {{"", ""}, "holds no whole PEM certificate"},
      {{other.chain + first.chain.substr(0, 99), other.key}, "cut short"},
      {issue_certificate({.from_day = -9, .until_day = -2}), "expired on"},
      {issue_certificate({.from_day = 2}), "not valid until"}};
  for (const auto& [certificate, cause] : bad) {
    renew(server, certificate);
    ASSERT_TRUE(server.wait_for_log(cause)) << server.log();
    EXPECT_TRUE(join_trusting(server, first).is(ClientState::playing)) << cause;
  }
  EXPECT_EQ(occurrences(server.log(), "The certificate in use stays"), bad.size());
}

TEST_F(Certificates, SighupLeavesASelfSignedServerAsItWas) {
  ServerProcess server;
  server.process().signal(SIGHUP);
  ASSERT_TRUE(server.wait_for_log("certificate stays"));
  EXPECT_TRUE(party.join({.server = server.address(), .fingerprint = server.fingerprint()})
                  .is(ClientState::playing));
}

TEST(CommandLine, HelpHasExamplesAndVersionHasANumber) {
  for (const char* subcommand : {"--help", "config", "health", "token", "replay"}) {
    const Finished help = run_homing_server({subcommand, "--help"});
    EXPECT_EQ(help.exit_code, 0);
    EXPECT_TRUE(holds(help.output, "Examples:")) << subcommand;
  }
  EXPECT_EQ(run_homing_server({"--version"}).output, "homing-server " HOMING_VERSION "\n");
}

TEST(CommandLine, MistakesExitTwoAndNameTheCause) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"--prot", "1"}, "--prot"},
      {{"config", "--port", "70000"}, "65535"},
      {{"config", "--set", "server.tick_rat=30"}, "tick_rate"},
      {{"config", "--config", "/nowhere.toml"}, "/nowhere.toml"},
      {{"--set", "tls.certificate=/nowhere.pem", "--set", "tls.key=/nowhere.key"}, "/nowhere.pem"},
      {{"--set", "tls.certificate=/dev/zero", "--set", "tls.key=/dev/zero"}, "/dev/zero"},
      {{"token"}, "--name"},
      {{"token", "--name", "ada"}, "auth.secret"},
      {{"token", "--name", "a\tb", "--set", "auth.secret=" + std::string(32, 's')}, "control"},
      {{"replay"}, "FILE"},
  };
  for (const auto& [arguments, cause] : mistakes) {
    const Finished finished = run_homing_server(arguments);
    EXPECT_EQ(finished.exit_code, 2) << cause;
    EXPECT_TRUE(holds(finished.log, cause)) << finished.log;
  }
}

TEST(CommandLine, AFlagBeatsTheEnvironmentWhichBeatsTheFile) {
  const ScratchFolder folder;
  const std::string file =
      folder.write("a.toml", "[server]\nport = 1\nadmin_port = 2\nthreads = 3");
  const Finished config = run_homing_server(
      {"--config", file, "--set", "server.port=7", "config", "--port", "21", "--set",
       "arena.seed=22"},
      {.environment = {"HOMING_SERVER__PORT=11", "HOMING_SERVER__ADMIN_PORT=12"}});
  ASSERT_EQ(config.exit_code, 0) << config.log;
  for (const char* line : {"\nport = 21", "\nadmin_port = 12", "\nthreads = 3", "\nseed = 22"}) {
    EXPECT_TRUE(holds(config.output, line)) << line;
  }
}

TEST(CommandLine, HealthSaysWhetherTheServerTicks) {
  ServerProcess server;
  const std::vector<std::string> health{"health", "--admin-port",
                                        std::to_string(server.admin_port())};
  EXPECT_TRUE(eventually([&] { return run_homing_server(health).exit_code == 0; }));
  server.process().signal(SIGSTOP);
  EXPECT_EQ(run_homing_server(health).exit_code, 1);
}

}  // namespace
}  // namespace homing::test
