#include "room/message_intake.hpp"

#include "world/planted_fault.hpp"

namespace homing {

Rejection MessageIntake::receive(const fb::Commands& commands, Time now) {
  if (commands.pieces() == nullptr) {
    return Rejection::none;
  }
  allowance_.refill(now, kBytesPerSecond, kBytesPerSecond);

  std::uint32_t number = commands.first_piece();
  for (const fb::MessagePiece* wire : *commands.pieces()) {
    const bool is_next = number++ == received_ + 1 || kPlantedFault == Fault::messages_taken_twice;
    if (!is_next || allowance_.tokens() <= 0) {
      continue;
    }
    received_ = number - 1;
    MessagePiece piece = read_piece(*wire);
    allowance_.spend(static_cast<double>(std::max(piece.part.data.size(), kLeastPieceBytes)));
    if (const Rejection rejection = joiner_.add(std::move(piece), whole_);
        rejection != Rejection::none) {
      return rejection;
    }
  }
  return Rejection::none;
}

void MessageIntake::deliver(Match& match, ShipId from) {
  for (const GameMessage& message : whole_) {
    match.deliver(from, message);
  }
  whole_.clear();
}

}  // namespace homing
