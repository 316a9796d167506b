#include "end-to-end/support/server_process.hpp"

#include <csignal>
#include <sstream>

namespace homing::test {
namespace {

std::vector<std::string> server_command(const ServerSetup& setup, const ScratchFolder& folder) {
  std::vector<std::string> command = setup.launcher;
  command.push_back(program("homing-server"));
  command.insert(command.end(), setup.subcommand.begin(), setup.subcommand.end());
  command.insert(
      command.end(),
      {"--config", setup.config.empty() ? folder.write("settings.toml", setup.toml) : setup.config,
       "--port", "0", "--admin-port", "0", "--threads", "1"});
  command.insert(command.end(), setup.flags.begin(), setup.flags.end());
  return command;
}

std::string text_after(const std::string& log, const std::string& marker) {
  return log.substr(log.find(marker) + marker.size());
}

}  // namespace

ServerProcess::ServerProcess(const ServerSetup& setup)
    : process_(server_command(setup, folder_), setup.process) {
  const std::string last_words = " (TCP and UDP)";
  eventually([&] { return log().find(last_words) != std::string::npos || !process_.running(); });

  const std::string text = log();
  const std::size_t end_of_port = text.find(last_words);
  if (end_of_port == std::string::npos) {
    throw std::runtime_error("the server did not start:\n" + text);
  }
  port_ = std::stoi(text.substr(text.rfind(':', end_of_port) + 1));
  admin_port_ = std::stoi(text_after(text, "admin HTTP on port "));
  fingerprint_ = text_after(text, "(SHA-256): ").substr(0, 32 * 3 - 1);
}

double ServerProcess::metric(const std::string& name, const std::string& label) const {
  std::istringstream lines(http_get(admin_port_, "/metrics").body);
  std::optional<double> sum;
  for (std::string line; std::getline(lines, line);) {
    if ((line.starts_with(name + " ") || line.starts_with(name + "{")) &&
        line.find(label) != std::string::npos) {
      sum = sum.value_or(0) + std::stod(line.substr(line.rfind(' ')));
    }
  }
  if (!sum) {
    throw std::runtime_error("there is no metric " + name + "{" + label + "}");
  }
  return *sum;
}

int ServerProcess::stop() {
  process_.signal(SIGTERM);
  return process_.wait();
}

}  // namespace homing::test
