#pragma once

#include <string>
#include <vector>

#include "end-to-end/support/process.hpp"
#include "end-to-end/support/sockets.hpp"

namespace homing::test {

struct ServerSetup {
  std::string toml;                ///< The settings file. Empty is the default arena.
  std::vector<std::string> flags;  ///< After the fixture's own, so they win.
  ProcessOptions process;
  std::vector<std::string> launcher;  ///< A command that runs the server, such as unshare.
  std::string config;                 ///< The path of a settings file, in place of `toml`.
  std::vector<std::string> subcommand;
};

/// A real homing-server on free loopback ports, with one worker.
class ServerProcess {
 public:
  /// Returns once it listens. Throws, with its log, if it does not.
  explicit ServerProcess(const ServerSetup& setup = {});

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] int admin_port() const { return admin_port_; }
  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

  /// For --server.
  [[nodiscard]] std::string address() const { return "127.0.0.1:" + std::to_string(port_); }

  Process& process() { return process_; }
  [[nodiscard]] std::string log() const { return process_.log(); }
  [[nodiscard]] bool wait_for_log(const std::string& text) const {
    return process_.wait_for_log(text);
  }

  /// The sum of the metric's series whose labels hold `label`, such as `transport="udp"`. Throws
  /// if there is none.
  [[nodiscard]] double metric(const std::string& name, const std::string& label = "") const;

  /// Sends SIGTERM and gives the exit code.
  int stop();

 private:
  ScratchFolder folder_;
  Process process_;
  int port_ = 0;
  int admin_port_ = 0;
  std::string fingerprint_;
};

}  // namespace homing::test
