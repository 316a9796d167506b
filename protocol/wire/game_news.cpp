#include "wire/game_news.hpp"

#include <utility>

#include "wire/message.hpp"
#include "world/message_limits.hpp"

namespace homing {
namespace {

// Upper bounds on what FlatBuffers adds, with tables, vtables and padding.
constexpr std::size_t kPieceOverheadBytes = 64;
constexpr std::size_t kPropertyOverheadBytes = 64;

template <typename Scalar>
flatbuffers::Optional<Scalar> scalar_in(const Value& value) {
  const auto* scalar = std::get_if<Scalar>(&value);
  return scalar != nullptr ? flatbuffers::Optional<Scalar>(*scalar) : flatbuffers::nullopt;
}

Value value_of(const fb::Property& property) {
  if (const auto flag = property.flag()) {
    return *flag;
  }
  if (const auto whole = property.whole()) {
    return *whole;
  }
  if (const auto number = property.number()) {
    return *number;
  }
  return property.text() != nullptr ? Value(property.text()->str()) : Value();
}

}  // namespace

void cut_into_pieces(const GameMessage& message, std::vector<MessagePiece>& pieces) {
  std::size_t start = 0;
  for (; message.data.size() - start > kMaxPieceBytes; start += kMaxPieceBytes) {
    pieces.push_back({.part = {.data = message.data.substr(start, kMaxPieceBytes)}, .more = true});
  }
  pieces.push_back({.part = {message.tick, message.kind, message.data.substr(start)}});
}

std::size_t wire_bytes_of(const MessagePiece& piece) {
  return kPieceOverheadBytes + piece.part.kind.size() + piece.part.data.size();
}

std::size_t wire_bytes_of(const Property& property) {
  return kPropertyOverheadBytes + property.key.size() + property.value.text_or({}).size();
}

flatbuffers::Offset<WirePieces> write_pieces(flatbuffers::FlatBufferBuilder& builder,
                                             std::span<const MessagePiece> pieces) {
  std::vector<flatbuffers::Offset<fb::MessagePiece>> tables;
  for (const auto& [part, more] : pieces) {
    const auto kind = optional_text(builder, part.kind);
    const auto data = builder.CreateVector(reinterpret_cast<const std::uint8_t*>(part.data.data()),
                                           part.data.size());
    tables.push_back(fb::CreateMessagePiece(builder, count(part.tick), kind, data, more));
  }
  return tables.empty() ? 0 : builder.CreateVector(tables);
}

MessagePiece read_piece(const fb::MessagePiece& piece) {
  const Bytes data = bytes_of(piece.data());
  return {{Tick{piece.tick()}, std::string(text_of(piece.kind())), {data.begin(), data.end()}},
          piece.more()};
}

flatbuffers::Offset<fb::Property> write_property(flatbuffers::FlatBufferBuilder& builder,
                                                 const Property& property) {
  const Value& value = property.value;
  const auto* text = std::get_if<std::string>(&value);
  const auto key_field = builder.CreateString(property.key);
  const auto text_field = text != nullptr ? builder.CreateString(*text) : 0;
  return fb::CreateProperty(builder, static_cast<std::uint32_t>(property.ship), key_field,
                            scalar_in<bool>(value), scalar_in<std::int64_t>(value),
                            scalar_in<double>(value), text_field);
}

Property read_property(const fb::Property& property) {
  return {ShipId{property.ship()}, std::string(text_of(property.key())), value_of(property)};
}

Rejection MessageJoiner::add(MessagePiece piece, std::vector<GameMessage>& whole) {
  // One byte past the limit is enough to remember that it was passed.
  data_.append(piece.part.data, 0, kMaxMessageBytes + 1 - data_.size());
  if (piece.more) {
    return Rejection::none;
  }
  piece.part.data = std::exchange(data_, {});
  const Rejection rejection = check_message(piece.part.kind, piece.part.data);
  if (rejection == Rejection::none) {
    whole.push_back(std::move(piece.part));
  }
  return rejection;
}

}  // namespace homing
