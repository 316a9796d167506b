#include "bots/process.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace homing::bots {
namespace {

std::atomic<int> interrupts_so_far = 0;

std::string cannot_write(const std::string& path) {
  return fmt::format("cannot write {}: {}", path, std::generic_category().message(errno));
}

}  // namespace

const std::atomic<int>& count_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { ++interrupts_so_far; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);

  // Ctrl-C also ends a `tee` that reads our output, and the report files must still be written.
  std::signal(SIGPIPE, SIG_IGN);
  return interrupts_so_far;
}

void reserve_descriptors(std::size_t bots) {
  constexpr rlim_t kSpare = 32;
  const rlim_t needed = 2 * bots + kSpare;

  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);

  // Twice the need if we may: on a ramp, newcomers overlap with bots that have yet to leave.
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(2 * needed, limit.rlim_max));
  if (limit.rlim_cur < needed || setrlimit(RLIMIT_NOFILE, &limit) != 0) {
    throw std::runtime_error(
        fmt::format("{} bots need {} file descriptors, but the hard limit on open files is {}; "
                    "raise it (ulimit -n, RLIMIT_NOFILE) or run fewer bots",
                    bots, needed, limit.rlim_max));
  }
}

bool logs_to_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

void check_writable(const std::string& path) {
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(path, ignored);
  if (std::filesystem::is_fifo(status)) {
    return;  // Opening and closing it would end its reader.
  }
  if (!std::ofstream(path, std::ios::app)) {
    throw std::invalid_argument(cannot_write(path));
  }
  if (!std::filesystem::exists(status)) {
    std::filesystem::remove(path, ignored);
  }
}

void write_file(const std::string& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  if (!file) {
    throw std::runtime_error(cannot_write(path));
  }
}

}  // namespace homing::bots
