#pragma once

#include <deque>
#include <vector>

#include "wire/game_news.hpp"

namespace homing {

/// Keeps the player's messages until the server has them, and the rules' until the game takes them.
class MessageBook {
 public:
  /// Past this the oldest is dropped: the game is not asking for them.
  static constexpr std::size_t kMaxUntakenBytes = 16 << 20;

  Rejection send(std::string_view kind, std::string_view data);
  void on_received(std::uint32_t newest_piece);
  [[nodiscard]] bool has_unreceived() const { return !unreceived_.empty(); }

  /// The oldest that the server lacks, as many as fit in `bytes`. The first is first_piece().
  [[nodiscard]] std::span<const MessagePiece> choose(std::size_t bytes) const;
  [[nodiscard]] std::uint32_t first_piece() const { return first_piece_; }

  /// In the order that the server sent them. False if the piece ended a malformed message.
  bool add(MessagePiece piece);

  /// Replaces `messages` with those up to `tick`.
  void take(Tick tick, std::vector<GameMessage>& messages);

 private:
  void drop_oldest();

  std::vector<MessagePiece> unreceived_;
  std::uint32_t first_piece_ = 1;

  MessageJoiner joiner_;
  std::vector<GameMessage> joined_;  ///< Scratch space.
  std::deque<GameMessage> untaken_;
  std::size_t untaken_bytes_ = 0;
};

}  // namespace homing
