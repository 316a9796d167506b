#include "program/serve.hpp"

#include <spdlog/spdlog.h>

#include <fstream>

#include "net/game_server.hpp"
#include "net/machine.hpp"
#include "ops/admin.hpp"
#include "ops/agones.hpp"
#include "ops/log.hpp"
#include "program/command_line.hpp"
#include "program/stop_signal.hpp"
#include "recording/recorder.hpp"

namespace homing {
namespace {

/// What 1,024 players send in a tenth of a second, with the kernel's overhead.
constexpr int kAmpleReceiveBufferBytes = 4 << 20;

std::string own_host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  const std::string text = name.data();
  const auto suits_dns = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '.'; };
  return std::ranges::all_of(text, suits_dns) ? text : "";
}

/// For scripts that share the folder. A folder that has been made read-only is left as it is.
void keep_fingerprint(const std::filesystem::path& directory, const TlsContext& tls) {
  const std::filesystem::path file = directory / "fingerprint";
  const std::string fingerprint = to_text(tls.fingerprint());
  std::string kept;
  std::ifstream(file) >> kept;
  if (kept != fingerprint && !(std::ofstream(file) << fingerprint << '\n')) {
    spdlog::warn("cannot write {}", file.string());
  }
}

TlsContext server_tls(const Settings& settings) {
  const TlsSettings& tls = settings.tls;
  if (!tls.certificate.empty()) {
    try {
      return TlsContext::for_server(read_certificate(tls.certificate, tls.key));
    } catch (const std::runtime_error& error) {
      throw SettingsError(std::string("tls.certificate and tls.key: ") + error.what());
    }
  }

  const std::vector<std::string> hosts{own_host_name()};
  if (tls.state_directory.empty()) {
    return TlsContext::for_server(self_signed_certificate(hosts));
  }
  try {
    TlsContext context = TlsContext::for_server(kept_certificate(tls.state_directory, hosts));
    keep_fingerprint(tls.state_directory, context);
    return context;
  } catch (const std::runtime_error& error) {
    throw SettingsError(std::string("tls.state_directory: ") + error.what());
  }
}

std::unique_ptr<Recorder> start_recorder(const RecordSettings& settings, ServerCounters& counters) {
  if (settings.directory.empty()) {
    return nullptr;
  }
  try {
    return std::make_unique<Recorder>(settings.directory, counters.recording_failures);
  } catch (const std::runtime_error& error) {
    throw SettingsError(std::string("record.directory: ") + error.what());
  }
}

void claim_descriptors(const Limits& limits) {
  const std::uint64_t allowed = raise_descriptor_limit();
  const auto wanted = static_cast<std::uint64_t>(limits.clients) + limits.pending_handshakes;
  if (allowed < wanted) {
    spdlog::warn("the hard limit of {} descriptors (ulimit -Hn) is too low for limits.clients = {}",
                 allowed, limits.clients);
  }
}

void log_receive_buffer(const GamePort& port) {
  spdlog::info("UDP receive buffer: {} kB{}", port.receive_buffer_bytes / 1024,
               port.receive_buffer_bytes < kAmpleReceiveBufferBytes
                   ? "; for hundreds of players, set net.core.rmem_max to 4194304"
                   : "");
}

/// Things stop in the reverse of this order: the rooms close before their recordings are finished.
bool start_and_run(const Settings& settings, RulesFactory make_rules, const StopSignal& stop) {
  const std::optional<int> agones_port = agones_port_from_environment();
  const int workers = settings.server.threads > 0 ? settings.server.threads : usable_cpus();
  claim_descriptors(settings.limits);

  const TlsContext tls = server_tls(settings);
  GamePort port = open_game_port(settings.server.bind, settings.server.port);
  const std::string address = port.address.text();
  Monitor monitor(workers, to_text(tls.fingerprint()));
  const AdminServer admin(settings.server, monitor);

  HostOptions options{.make_rules = std::move(make_rules)};
  const std::unique_ptr<Recorder> recorder = start_recorder(settings.record, monitor.counters);
  if (recorder) {
    options.make_observer = [&](const std::string& room) { return recorder->observe(room); };
  }

  spdlog::info("homing {} with {} worker thread{}", HOMING_VERSION, workers,
               workers == 1 ? "" : "s");
  log_receive_buffer(port);
  GameServer server(settings, std::move(port), tls, options, monitor);

  spdlog::info("{}certificate fingerprint (SHA-256): {}",
               settings.tls.certificate.empty() ? "self-signed " : "", monitor.fingerprint());
  spdlog::info("admin HTTP on port {} of {}", admin.port(), settings.server.admin_bind);
  spdlog::info("listening on {} (TCP and UDP); joining takes {} token", address,
               settings.auth.secret.empty() ? "no" : "a");

  std::optional<AgonesLink> agones;
  if (agones_port) {
    agones.emplace(*agones_port, settings.agones, monitor);
  }
  return server.run(stop.descriptor());
}

}  // namespace

int serve(const Settings& settings, RulesFactory make_rules) {
  std::signal(SIGPIPE, SIG_IGN);
  const StopSignal stop;
  const LogWriter log(settings.log);
  try {
    const bool clean = start_and_run(settings, std::move(make_rules), stop);
    spdlog::info("stopped");
    return clean ? kExitSuccess : kExitFailure;
  } catch (const SettingsError& error) {
    spdlog::error("{}", error.what());
    return kExitBadUsage;
  } catch (const std::exception& error) {
    spdlog::error("{}", error.what());
    return kExitFailure;
  }
}

}  // namespace homing
