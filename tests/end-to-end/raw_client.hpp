#pragma once

#include <memory>
#include <string>
#include <vector>

#include "end-to-end/support/sockets.hpp"
#include "wire/handshake.hpp"
#include "wire/message.hpp"

namespace homing::test {

/// A TLS connection that sends exactly what a test gives it, and reads only when asked to.
class RawClient {
 public:
  explicit RawClient(int port, const char* from = kLoopback);
  ~RawClient();

  /// Does the TLS handshake, and says whether it worked. Sending does it too.
  bool secure();
  void send(Bytes bytes);
  void send_message(Bytes message);

  /// "welcome", or as goodbye().
  std::string join(const Hello& hello);

  /// The next message; null once the stream has ended.
  const fb::ServerMessage* next();

  /// Reads to the end, and gives the Goodbye as "reason: text", or "closed" if there was none.
  std::string goodbye();

  /// From the Welcome.
  Credentials credentials;
  std::uint32_t ship = 0;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::vector<std::uint8_t> ping_message(std::size_t padding = 0);

}  // namespace homing::test
