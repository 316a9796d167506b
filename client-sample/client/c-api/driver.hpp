#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <variant>

#include "client/core/client_core.hpp"

namespace homing {

/// Runs a ClientCore for the C API: it gives it a transport and a clock. Each platform has its own.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual ClientCore& core() = 0;
  virtual Time now() = 0;
  virtual void poll(std::chrono::microseconds wait) = 0;

  /// Lets the core send what is due.
  virtual void flush() = 0;
};

/// The driver, or why the options cannot work.
std::variant<std::unique_ptr<Driver>, std::string> make_driver(const ClientOptions& options);

}  // namespace homing
