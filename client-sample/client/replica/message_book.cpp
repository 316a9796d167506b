#include "client/replica/message_book.hpp"

#include <algorithm>

#include "wire/convert.hpp"
#include "world/message_limits.hpp"

namespace homing {
namespace {

std::size_t memory_of(const GameMessage& message) {
  return sizeof message + message.kind.size() + message.data.size();
}

}  // namespace

Rejection MessageBook::send(std::string_view kind, std::string_view data) {
  if (const Rejection rejection = check_message(kind, data); rejection != Rejection::none) {
    return rejection;
  }
  const auto waiting = std::ranges::count(unreceived_, false, &MessagePiece::more);
  if (static_cast<std::size_t>(waiting) >= kMaxUnreceivedMessages) {
    return Rejection::too_many_messages;
  }
  cut_into_pieces({.kind = std::string(kind), .data = std::string(data)}, unreceived_);
  return Rejection::none;
}

void MessageBook::on_received(std::uint32_t newest_piece) {
  // The numbers wrap, so an older acknowledgement looks like a very large one.
  const std::uint32_t received = newest_piece + 1 - first_piece_;
  if (received <= unreceived_.size()) {
    unreceived_.erase(unreceived_.begin(), unreceived_.begin() + received);
    first_piece_ += received;
  }
}

std::span<const MessagePiece> MessageBook::choose(std::size_t bytes) const {
  std::size_t chosen = 0;
  for (; chosen < unreceived_.size() && wire_bytes_of(unreceived_[chosen]) <= bytes; chosen++) {
    bytes -= wire_bytes_of(unreceived_[chosen]);
  }
  return std::span(unreceived_).first(chosen);
}

bool MessageBook::add(MessagePiece piece) {
  const bool has_tick = is_plausible(piece.part.tick);
  joined_.clear();
  if (joiner_.add(std::move(piece), joined_) != Rejection::none || !has_tick) {
    return false;
  }
  for (GameMessage& message : joined_) {
    untaken_bytes_ += memory_of(message);
    untaken_.push_back(std::move(message));
  }
  while (untaken_bytes_ > kMaxUntakenBytes) {
    drop_oldest();
  }
  return true;
}

void MessageBook::take(Tick tick, std::vector<GameMessage>& messages) {
  messages.clear();
  while (!untaken_.empty() && untaken_.front().tick <= tick) {
    messages.push_back(untaken_.front());
    drop_oldest();
  }
}

void MessageBook::drop_oldest() {
  untaken_bytes_ -= memory_of(untaken_.front());
  untaken_.pop_front();
}

}  // namespace homing
