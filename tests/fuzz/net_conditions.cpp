// Any value of --net is either refused, or gives conditions that can be simulated.

#include "options/net_conditions.hpp"

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  homing::NetConditions net;
  try {
    net = homing::parse_net_conditions({reinterpret_cast<const char*>(data), size});
  } catch (const std::invalid_argument&) {
    return 0;
  }

  const auto within = [](float value, float most) { return value >= 0 && value <= most; };
  if (!within(net.latency_ms, 10000) || !within(net.jitter_ms, 10000) ||
      !within(net.loss_percent, 100) || !within(net.duplicate_percent, 100)) {
    std::abort();
  }
  return 0;
}
