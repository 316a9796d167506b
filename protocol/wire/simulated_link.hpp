#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include "wire/bytes.hpp"
#include "world/time.hpp"

namespace homing {

struct LinkFaults {
  Duration latency{};
  Duration jitter{};  ///< Each delay differs from the latency by up to this, either way.
  double loss = 0;    ///< A share, from 0 to 1.
  double duplicates = 0;
};

/// One direction of a bad network: bytes go in, and come out later, twice or never.
class SimulatedLink {
 public:
  /// A stream keeps its order and loses nothing: a loss holds it up until the resend, as in TCP.
  enum class Kind : std::uint8_t { datagrams, stream };

  /// Past this, datagrams are lost. A stream is bounded by its sender's window instead.
  static constexpr std::size_t kMaxDatagrams = 1 << 16;

  SimulatedLink(Kind kind, LinkFaults faults, std::uint64_t seed)
      : kind_(kind), faults_(faults), random_(static_cast<std::uint32_t>(mix(seed))) {}

  void set_faults(LinkFaults faults) { faults_ = faults; }
  void send(Bytes bytes, Time now);

  /// The next bytes that are due by `now`.
  std::optional<std::vector<std::uint8_t>> receive(Time now);

  /// Time::max() while nothing is under way.
  [[nodiscard]] Time next_due() const;
  void clear() { under_way_.clear(); }

 private:
  /// Neighbouring seeds would otherwise start the generator on related numbers.
  static std::uint64_t mix(std::uint64_t seed) { return (seed + 1) * 0x9E3779B97F4A7C15U >> 32U; }

  double draw();
  Duration draw_delay();

  Kind kind_;
  LinkFaults faults_;
  std::minstd_rand random_;
  std::multimap<Time, std::vector<std::uint8_t>> under_way_;
};

}  // namespace homing
