#include "program/serve.hpp"

#include <spdlog/spdlog.h>

#include "net/game_server.hpp"
#include "net/machine.hpp"
#include "ops/admin.hpp"
#include "ops/agones.hpp"
#include "ops/log.hpp"
#include "program/command_line.hpp"
#include "program/reload_signal.hpp"
#include "program/server_certificate.hpp"
#include "program/stop_signal.hpp"
#include "recording/recorder.hpp"

namespace homing {
namespace {

/// What 1,024 players send in a tenth of a second, with the kernel's overhead.
constexpr int kAmpleReceiveBufferBytes = 4 << 20;

std::unique_ptr<Recorder> start_recorder(const RecordSettings& settings, ServerCounters& counters) {
  if (settings.directory.empty()) {
    return nullptr;
  }
  try {
    return std::make_unique<Recorder>(settings, counters.recording_failures);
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

void reload_certificate(ServerCertificate& certificate, GameServer& server, Monitor& monitor) {
  if (certificate.reload()) {
    const CertificateStatus status = certificate.status();
    server.use_certificate(certificate.tls());
    monitor.publish_certificate(status);
    spdlog::info("reloaded the certificate, valid until {}; its fingerprint (SHA-256): {}",
                 utc_text(status.expires), status.fingerprint);
  }
}

/// Things stop in the reverse of this order: the rooms close, then their recordings are finished,
/// and only then is Agones told.
bool start_and_run(const Settings& settings, RulesFactory make_rules, const StopSignal& stop,
                   const ReloadSignal& reload) {
  const std::optional<int> agones_port = agones_port_from_environment();
  const int workers = settings.server.threads > 0 ? settings.server.threads : usable_cpus();
  claim_descriptors(settings.limits);

  ServerCertificate certificate(settings.tls);
  GamePort port = open_game_port(settings.server.bind, settings.server.port);
  const std::string address = port.address.text();
  Monitor monitor(workers, certificate.status());
  const HttpServer admin = serve_admin_port(settings.server, monitor);
  std::optional<AgonesLink> agones;
  if (agones_port) {
    agones.emplace(*agones_port, settings.agones, monitor);
  }

  HostOptions options{.make_rules = std::move(make_rules)};
  const std::unique_ptr<Recorder> recorder = start_recorder(settings.record, monitor.counters);
  if (recorder) {
    options.make_observer = [&](const std::string& room) { return recorder->observe(room); };
  }

  spdlog::info("homing {} with {} worker thread{}", HOMING_VERSION, workers,
               workers == 1 ? "" : "s");
  log_receive_buffer(port);
  GameServer server(settings, std::move(port), certificate.tls(), options, monitor);

  spdlog::info("{}certificate fingerprint (SHA-256): {}",
               settings.tls.certificate.empty() ? "self-signed " : "",
               certificate.status().fingerprint);
  spdlog::info("admin HTTP on port {} of {}", admin.port(), settings.server.admin_bind);
  spdlog::info("listening on {} (TCP and UDP); joining takes {} token", address,
               settings.auth.secret.empty() ? "no" : "a");

  const std::jthread reloader =
      reload.watch([&] { reload_certificate(certificate, server, monitor); });
  const auto tell_agones = [&agones] {
    if (agones) {
      agones->report_now();
    }
  };
  return server.run(stop.descriptor(), tell_agones);
}

}  // namespace

int serve(const Settings& settings, RulesFactory make_rules) {
  std::signal(SIGPIPE, SIG_IGN);
  const StopSignal stop;
  const ReloadSignal reload;
  const LogWriter log(settings.log);
  for (const std::string& warning : settings.warnings) {
    spdlog::warn("{}", warning);
  }
  try {
    const bool clean = start_and_run(settings, std::move(make_rules), stop, reload);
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
