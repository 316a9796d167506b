#pragma once

// A game's messages and properties on the wire. A message may be longer than a datagram, so it
// travels in pieces. Both directions keep them in order, so the reader only has to append.

#include <span>
#include <vector>

#include "homing/messages.hpp"
#include "schema/homing_generated.h"

namespace homing {

/// So that one fits in Commands, beside the most sticks and acknowledgements.
constexpr std::size_t kMaxPieceBytes = 384;

struct MessagePiece {
  GameMessage part;  ///< Only the last piece of a message has its tick and kind.
  bool more = false;
};

/// Appends the pieces of `message`.
void cut_into_pieces(const GameMessage& message, std::vector<MessagePiece>& pieces);

/// At least what each adds to a message.
std::size_t wire_bytes_of(const MessagePiece& piece);
std::size_t wire_bytes_of(const Property& property);

using WirePieces = flatbuffers::Vector<flatbuffers::Offset<fb::MessagePiece>>;
flatbuffers::Offset<WirePieces> write_pieces(flatbuffers::FlatBufferBuilder& builder,
                                             std::span<const MessagePiece> pieces);
MessagePiece read_piece(const fb::MessagePiece& piece);

flatbuffers::Offset<fb::Property> write_property(flatbuffers::FlatBufferBuilder& builder,
                                                 const Property& property);
Property read_property(const fb::Property& property);

class MessageJoiner {
 public:
  /// Appends the message that `piece` ends, if it ends one. One that is beyond the limits is
  /// dropped, and the result says why.
  Rejection add(MessagePiece piece, std::vector<GameMessage>& whole);

 private:
  std::string data_;
};

}  // namespace homing
