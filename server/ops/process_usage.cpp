#include "ops/process_usage.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace homing {
namespace {

const auto kProcessStart = std::chrono::system_clock::now();

double read_resident_bytes() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double count_open_descriptors() {
  double descriptors = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end;
       !error && entry != end; entry.increment(error)) {
    ++descriptors;
  }
  return descriptors;
}

}  // namespace

ProcessUsage read_process_usage() {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  return {.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC,
          .resident_bytes = read_resident_bytes(),
          .open_descriptors = count_open_descriptors(),
          .max_descriptors = static_cast<double>(descriptors.rlim_cur),
          .start_time_seconds =
              std::chrono::duration<double>(kProcessStart.time_since_epoch()).count()};
}

}  // namespace homing
