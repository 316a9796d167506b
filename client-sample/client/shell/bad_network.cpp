#include "client/shell/bad_network.hpp"

#include <algorithm>
#include <stdexcept>

namespace homing {

Time BadNetwork::next_due() const {
  return std::min({datagrams_out.next_due(), datagrams_in.next_due(), stream_out.next_due(),
                   stream_in.next_due()});
}

std::unique_ptr<BadNetwork> make_bad_network(const NetConditions& conditions) {
  const auto& [latency_ms, jitter_ms, loss_percent, duplicate_percent, seed] = conditions;
  const auto within = [](float value, float most) { return value >= 0 && value <= most; };
  if (!within(latency_ms, 10000) || !within(jitter_ms, 10000) || !within(loss_percent, 100) ||
      !within(duplicate_percent, 100)) {
    throw std::invalid_argument(
        "simulated latency and jitter run from 0 to 10000 ms, and loss and duplicates from 0 to "
        "100 percent");
  }
  if (latency_ms + jitter_ms + loss_percent + duplicate_percent == 0) {
    return nullptr;
  }

  const LinkFaults faults{.latency = from_seconds(latency_ms / 1000.0),
                          .jitter = from_seconds(jitter_ms / 1000.0),
                          .loss = loss_percent / 100.0,
                          .duplicates = duplicate_percent / 100.0};
  using Kind = SimulatedLink::Kind;
  return std::make_unique<BadNetwork>(BadNetwork{
      .datagrams_out = {Kind::datagrams, faults, 4 * seed},
      .datagrams_in = {Kind::datagrams, faults, 4 * seed + 1},
      .stream_out = {Kind::stream, faults, 4 * seed + 2},
      .stream_in = {Kind::stream, faults, 4 * seed + 3},
  });
}

}  // namespace homing
