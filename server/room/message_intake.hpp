#pragma once

#include "arena/match.hpp"
#include "room/token_bucket.hpp"
#include "wire/game_news.hpp"

namespace homing {

/// Takes a player's messages once and in order. The client repeats each piece until it is
/// acknowledged, so one that comes too fast is simply left for later, and none is lost.
class MessageIntake {
 public:
  /// A piece counts as at least kLeastPieceBytes, which makes 64 short messages a second.
  static constexpr double kBytesPerSecond = 16384;
  static constexpr std::size_t kLeastPieceBytes = 256;

  /// Not `none` if the client has sent a message that is beyond the limits.
  Rejection receive(const fb::Commands& commands, Time now);

  /// Every piece up to this one has come.
  [[nodiscard]] std::uint32_t received() const { return received_; }

  /// Hands the match those that have become whole.
  void deliver(Match& match, ShipId from);

 private:
  std::uint32_t received_ = 0;
  std::vector<GameMessage> whole_;
  TokenBucket allowance_{kBytesPerSecond, Time{}};
  MessageJoiner joiner_;
};

}  // namespace homing
