#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "settings/settings.hpp"

namespace homing {

/// Posts bodies to `results.url`, several at once. Only wake() may be called from another thread.
class ResultBackend {
 public:
  struct Outcome {
    std::string id;
    std::string problem;  ///< Empty if it was accepted. It holds no secret, and none of the answer.
  };

  /// A try that takes longer than `try_time` fails. Throws SettingsError.
  ResultBackend(ResultsSettings settings, std::chrono::milliseconds try_time);

  /// Abandons the tries that are under way.
  ~ResultBackend();

  void start(const std::string& id, const std::string& body);
  [[nodiscard]] std::size_t tries_under_way() const;

  /// Works on the tries until one ends, `patience` passes or wake() is called. It may return early.
  std::vector<Outcome> wait(std::chrono::milliseconds patience);
  void wake();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace homing
