#pragma once

#include <memory>

#include "homing/client_types.hpp"
#include "wire/simulated_link.hpp"

namespace homing {

/// The four simulated links between a client's core and its sockets.
struct BadNetwork {
  SimulatedLink datagrams_out;
  SimulatedLink datagrams_in;
  SimulatedLink stream_out;
  SimulatedLink stream_in;  ///< An empty chunk stands for the end of the stream.

  [[nodiscard]] Time next_due() const;
};

/// Null if `conditions` harm nothing. Throws std::invalid_argument if they make no sense.
std::unique_ptr<BadNetwork> make_bad_network(const NetConditions& conditions);

}  // namespace homing
