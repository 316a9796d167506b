#include "program/serve.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <thread>

#include "net/game_server.hpp"
#include "net/machine.hpp"
#include "ops/admin.hpp"
#include "ops/agones.hpp"
#include "ops/log.hpp"
#include "ops/results.hpp"
#include "program/game_reloader.hpp"
#include "program/reload_signal.hpp"
#include "program/server_certificate.hpp"
#include "program/server_control.hpp"
#include "program/stop_signal.hpp"
#include "recording/recorder.hpp"
#include "settings/addresses.hpp"
#include "web/site.hpp"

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

/// Gives the problem, if there is one.
std::optional<std::string> reload_certificate(ServerCertificate& certificate, GameServer& server,
                                              Monitor& monitor) {
  try {
    if (!certificate.reload()) {
      return std::nullopt;
    }
  } catch (const SettingsError& error) {
    spdlog::error("{}", error.what());
    return error.what();
  }
  const CertificateStatus status = certificate.status();
  server.use_certificate(certificate.tls());
  monitor.publish_certificate(status);
  spdlog::info("reloaded the certificate, valid until {}; its fingerprint (SHA-256): {}",
               utc_text(status.expires), status.fingerprint);
  return std::nullopt;
}

/// A thread that answers each signal, and between them looks for saved files if there is a
/// `watched` game. So reloading may wait for a disk without delaying play.
std::jthread start_reloading(const ReloadSignal& signal, ServerControl& control,
                             std::function<ControlResult()> reload, GameReloader* watched) {
  return std::jthread([&signal, &control, reload = std::move(reload),
                       watched](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [&] { signal.raise(); });
    const Duration patience = watched != nullptr ? FileWatch::kPollInterval : std::chrono::hours(1);
    for (bool asked = signal.wait(patience); !stop.stop_requested();
         asked = signal.wait(patience)) {
      if (asked) {
        const std::vector<ControlReply> replies = control.take_reload_replies();
        const ControlResult result = reload();
        std::ranges::for_each(replies, [&](const ControlReply& reply) { reply(result); });
      } else if (watched != nullptr) {
        watched->reload_if_saved();
      }
    }
  });
}

void log_link(const WebSettings& web, const SocketAddress& address) {
  if (const Site site(web); !site.has_page()) {
    spdlog::info("{}", site.how_to_get_page());
  } else if (address.is_wildcard()) {
    spdlog::info("play in a browser: http://localhost:{0}/ here, or {1}://ADDRESS:{0}/ from afar",
                 address.port(), web.plaintext ? "http" : "https");
  } else {
    spdlog::info("play in a browser: {}://{}/",
                 web.plaintext || is_loopback(address.address()) ? "http" : "https",
                 address.text());
  }
}

void log_start(const Settings& settings, const Modes& modes, const CertificateStatus& certificate,
               int admin_port, const SocketAddress& address) {
  if (modes.all().size() > 1) {
    spdlog::info("modes: {}", modes.names());
  }
  spdlog::info("{}certificate fingerprint (SHA-256): {}",
               settings.tls.certificate.empty() ? "self-signed " : "", certificate.fingerprint);
  spdlog::info("admin HTTP on port {} of {}", admin_port, settings.server.admin_bind);
  if (settings.web.enabled) {
    log_link(settings.web, address);
  }
  spdlog::info("listening on {} (TCP and UDP); joining takes {} token", address.text(),
               settings.auth.secret.empty() ? "no" : "a");
}

/// Things stop in the reverse of this order: the rooms close, then their recordings are finished
/// and their results posted, and only then is Agones told.
bool start_and_run(const Invocation& invocation, const GameFiles& game, RulesFactory make_rules,
                   const StopSignal& stop, const ReloadSignal& reload_signal) {
  const Settings& settings = game.settings();
  const std::optional<int> agones_port = agones_port_from_environment();
  const int workers = settings.server.threads > 0 ? settings.server.threads : usable_cpus();
  claim_descriptors(settings.limits);

  ServerCertificate certificate(settings.tls);
  GamePort port = open_game_port(settings.server.bind, settings.server.port);
  const SocketAddress address = port.address;
  Monitor monitor(workers, certificate.status());
  ServerControl control(reload_signal);
  const HttpServer admin = serve_admin_port(settings, monitor, control);
  std::optional<AgonesLink> agones;
  if (agones_port) {
    agones.emplace(*agones_port, settings.agones, monitor);
  }

  HostOptions options;
  std::optional<ResultPoster> poster;
  std::unique_ptr<Recorder> recorder;
  if (invocation.served_replay) {
    options.modes = make_replay_mode(*invocation.served_replay, settings, *options.obstacles);
    options.keeps_default_room = false;
  } else {
    options.modes = make_modes(game, *options.obstacles, monitor.counters);
    options.make_rules = std::move(make_rules);
    poster.emplace(settings.results, settings.tls.state_directory, monitor.counters);
    options.on_result = std::bind_front(&ResultPoster::post, &*poster);
    recorder = start_recorder(settings.record, monitor.counters);
  }
  if (recorder) {
    options.make_observer = [&](const std::string& room) { return recorder->observe(room); };
  }

  spdlog::info("homing {} with {} worker thread{}", HOMING_VERSION, workers,
               workers == 1 ? "" : "s");
  log_receive_buffer(port);
  GameServer server(settings, std::move(port), certificate.tls(), options, monitor);
  const ServerControl::Attachment attachment(control, server);
  log_start(settings, *options.modes, certificate.status(), admin.port(), address);

  GameReloader reloader(invocation.sources, game, invocation.watches, server, *options.obstacles,
                        monitor.counters);
  const auto reload = [&]() -> ControlResult {
    const auto of_certificate = reload_certificate(certificate, server, monitor);
    const auto of_game = invocation.served_replay ? std::nullopt : reloader.reload();
    if (of_game || of_certificate) {
      return ControlError{ControlError::Code::bad_settings, of_game ? *of_game : *of_certificate};
    }
    return {};
  };
  const std::jthread reloading =
      start_reloading(reload_signal, control, reload, invocation.watches ? &reloader : nullptr);

  const auto tell_agones = [&agones] {
    if (agones) {
      agones->report_now();
    }
  };
  return server.run(stop.descriptor(), tell_agones);
}

/// A replay needs the server's own settings, and none of the game's files.
GameFiles read_files_for(const Invocation& invocation) {
  return invocation.served_replay ? GameFiles{.modes = {{load_settings(invocation.sources)}}}
                                  : read_game_files(invocation.sources);
}

}  // namespace

int serve(const Invocation& invocation, RulesFactory make_rules) {
  const GameFiles game = read_files_for(invocation);
  std::signal(SIGPIPE, SIG_IGN);
  const StopSignal stop;
  const ReloadSignal reload;
  const LogWriter log(game.settings().log);
  for (const std::string& warning : game.settings().warnings) {
    spdlog::warn("{}", warning);
  }
  if (invocation.watches && game.paths.empty()) {
    spdlog::warn("--watch has no file to watch: give --config, or set rules.script");
  }
  try {
    const bool clean = start_and_run(invocation, game, std::move(make_rules), stop, reload);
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
