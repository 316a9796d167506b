#include <stdexcept>

#include "client/c-api/driver.hpp"
#include "client/shell/client_sockets.hpp"

namespace homing {
namespace {

class SocketDriver final : public Driver {
 public:
  explicit SocketDriver(const ClientOptions& options) : sockets_(options, loop_, trust_) {}

  ClientCore& core() override { return sockets_.core(); }
  Time now() override { return Time::clock::now(); }
  void poll(std::chrono::microseconds wait) override { loop_.poll(wait); }
  void flush() override { sockets_.advance(now()); }

 private:
  EventLoop loop_;
  TrustStore trust_;
  ClientSockets sockets_;
};

}  // namespace

std::variant<std::unique_ptr<Driver>, std::string> make_driver(const ClientOptions& options) try {
  return std::make_unique<SocketDriver>(options);
} catch (const std::invalid_argument& error) {
  return error.what();
}

}  // namespace homing
