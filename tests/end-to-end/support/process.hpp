#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace homing::test {

/// Long enough for a loaded machine under a sanitizer. Only a failing test waits it out.
constexpr std::chrono::seconds kPatience{60};

/// Asks every few milliseconds until the answer is yes, or until kPatience has passed.
bool eventually(const std::function<bool()>& condition);

/// The path of one of the programs that were built, such as "homing-bots".
std::string program(const std::string& name);

std::string read_file(const std::filesystem::path& path);

/// A new folder that is removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Gives the file's path.
  std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path path_;
};

struct ProcessOptions {
  /// As NAME=VALUE, added to ours. Our own HOMING_ and AGONES_ variables are not passed on.
  std::vector<std::string> environment;

  /// Runs in the child before its program does, so it may make only system calls.
  std::function<void()> prepare;
};

/// A child process whose output goes to files. It is killed if it outlives this, or the test.
class Process {
 public:
  /// The program is looked for on the PATH if it has no slash. Exit code 127 says it is not there.
  explicit Process(const std::vector<std::string>& command, const ProcessOptions& options = {});
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  void signal(int number) const;
  bool running();

  /// The exit code, 128 plus the signal that killed it, or -1 if it outlasts kPatience.
  int wait();

  /// Standard output and standard error so far.
  [[nodiscard]] std::string output() const;
  [[nodiscard]] std::string log() const;

  [[nodiscard]] bool wait_for_log(const std::string& text) const;

  /// User and system time together.
  [[nodiscard]] double cpu_seconds() const;

 private:
  ScratchFolder folder_;
  pid_t pid_ = -1;
  std::optional<int> exit_code_;
};

struct Finished {
  int exit_code = 0;
  std::string output;
  std::string log;
};

Finished run(const std::vector<std::string>& command, const ProcessOptions& options = {});

}  // namespace homing::test
