#pragma once

#include <optional>
#include <span>

#include "client/replica/flown_tick.hpp"
#include "homing/world.hpp"
#include "schema/homing_generated.h"

namespace homing {

/// The known moments on either side of a tick. Their `events` are empty.
struct Bracket {
  const World* from = nullptr;  ///< At or before the tick. Null if nothing is known that early.
  const World* to = nullptr;    ///< After it. Null if nothing is known that late.

  /// From a source that flies the missiles. They are then here, and not in `from` and `to`.
  const FlownTick* flown = nullptr;

  /// Changes when missiles may have left the courses that earlier brackets showed.
  std::uint64_t corrections = 0;
};

struct ChecksumCounts {
  std::uint64_t compared = 0;
  std::uint64_t failed = 0;

  ChecksumCounts operator+(const ChecksumCounts& other) const {
    return {compared + other.compared, failed + other.failed};
  }
};

/// Rebuilds the server's world from one of the two encodings.
class WorldSource {
 public:
  virtual ~WorldSource() = default;

  // Each source takes its own encoding and ignores the other. False is for malformed input.
  virtual bool add(const fb::Fragment& /*fragment*/) { return true; }
  virtual bool add(const fb::Snapshot& /*part*/) { return true; }
  virtual void note(const Event& /*event*/) {}

  /// The newest snapshot tick that can be drawn; 0 before the first.
  [[nodiscard]] virtual Tick newest_tick() const = 0;

  /// Nothing up to this tick is still being guessed at.
  [[nodiscard]] virtual Tick settled_tick() const = 0;

  /// `tick` never goes back. The result is valid until the next call of any kind.
  virtual Bracket seek(Tick tick) = 0;

  /// How a missile of the last seek's `from` ended, if that is known.
  [[nodiscard]] virtual const Event* end_of(MissileId /*missile*/) const { return nullptr; }

  virtual std::span<const ShipView> newest_ships() = 0;

  /// Commands.broken_block.
  [[nodiscard]] virtual Tick broken_block() const { return {}; }
  [[nodiscard]] virtual ChecksumCounts checksums() const { return {}; }
};

}  // namespace homing
