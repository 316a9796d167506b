#include "end-to-end/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

namespace homing::test {
namespace {

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    const auto overrides = [&](const std::string& given) { return given.starts_with(name); };
    if (!name.starts_with("HOMING_") && !name.starts_with("AGONES_") &&
        std::none_of(variables.begin(), variables.end(), overrides)) {
      variables.emplace_back(inherited);
    }
  }
  return variables;
}

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    pointers[i] = const_cast<char*>(texts[i].c_str());
  }
  return pointers;
}

void redirect(int descriptor, const char* path, int flags) {
  dup2(open(path, flags | O_CLOEXEC), descriptor);
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

std::string program(const std::string& name) {
  return HOMING_BIN_DIR "/" + name;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "homing-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), pattern);
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& text) const {
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options) {
  const std::vector<std::string> environment = environment_with(options.environment);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);
  const std::string output_file = folder_.write("output", "");
  const std::string log_file = folder_.write("log", "");

  pid_ = fork();
  if (pid_ < 0) {
    throw std::system_error(errno, std::generic_category(), "fork");
  }
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, output_file.c_str(), O_WRONLY | O_APPEND);
    redirect(STDERR_FILENO, log_file.c_str(), O_WRONLY | O_APPEND);
    close_range(STDERR_FILENO + 1, ~0U, 0);
    if (options.prepare) {
      options.prepare();
    }
    execvpe(arguments[0], arguments.data(), variables.data());
    _exit(127);
  }
}

Process::~Process() {
  if (running()) {
    signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
}

void Process::signal(int number) const {
  if (!exit_code_) {
    kill(pid_, number);
  }
}

bool Process::running() {
  int status = 0;
  if (!exit_code_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return !exit_code_;
}

int Process::wait() {
  eventually([this] { return !running(); });
  return exit_code_.value_or(-1);
}

std::string Process::output() const {
  return read_file(folder_.path() / "output");
}

std::string Process::log() const {
  return read_file(folder_.path() / "log");
}

bool Process::wait_for_log(const std::string& text) const {
  return eventually([&] { return log().find(text) != std::string::npos; });
}

double Process::cpu_seconds() const {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(pid_, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    throw std::runtime_error("the process has no CPU clock");
  }
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

Finished run(const std::vector<std::string>& command, const ProcessOptions& options) {
  Process process(command, options);
  const int exit_code = process.wait();
  return {exit_code, process.output(), process.log()};
}

}  // namespace homing::test
