#pragma once

// A message is one FlatBuffer: a ClientMessage or a ServerMessage. The same bytes go in a frame or
// in a sealed datagram.

#include <string_view>
#include <vector>

#include "schema/homing_generated.h"
#include "wire/bytes.hpp"

namespace homing {

/// Verifies messages, first copying them to storage that is aligned for every field.
class MessageReader {
 public:
  /// Null if the bytes are malformed or hold no body. A body of an unknown type is returned, for
  /// the caller to skip. The result is valid until the next call.
  const fb::ClientMessage* read_from_client(Bytes bytes);
  const fb::ServerMessage* read_from_server(Bytes bytes);

 private:
  template <typename Message>
  const Message* read(Bytes bytes);

  std::vector<std::uint64_t> aligned_;
};

template <typename Body>
Bytes finish_client_message(flatbuffers::FlatBufferBuilder& builder,
                            flatbuffers::Offset<Body> body) {
  builder.Finish(
      fb::CreateClientMessage(builder, fb::ClientBodyTraits<Body>::enum_value, body.Union()));
  return {builder.GetBufferPointer(), builder.GetSize()};
}

template <typename Body>
Bytes finish_server_message(flatbuffers::FlatBufferBuilder& builder,
                            flatbuffers::Offset<Body> body) {
  builder.Finish(
      fb::CreateServerMessage(builder, fb::ServerBodyTraits<Body>::enum_value, body.Union()));
  return {builder.GetBufferPointer(), builder.GetSize()};
}

/// Empty text is left out, which costs no bytes and reads the same.
inline flatbuffers::Offset<flatbuffers::String> optional_text(
    flatbuffers::FlatBufferBuilder& builder, std::string_view text) {
  return text.empty() ? 0 : builder.CreateString(text.data(), text.size());
}

/// Replaces `frame` with the message's size and bytes.
void put_in_frame(Bytes message, std::vector<std::uint8_t>& frame);

// A verified message may still lack any field. These read a missing one as empty.

inline std::string_view text_of(const flatbuffers::String* text) {
  return text != nullptr ? std::string_view(text->c_str(), text->size()) : std::string_view();
}

inline Bytes bytes_of(const flatbuffers::Vector<std::uint8_t>* bytes) {
  return bytes != nullptr ? Bytes(bytes->data(), bytes->size()) : Bytes();
}

/// Calls `visit` with a copy of each struct. The verifier does not check that a vector's elements
/// are aligned, so they are never read in place.
template <typename Struct, typename Visit>
void for_each_struct(const flatbuffers::Vector<const Struct*>* structs, Visit visit) {
  for (std::size_t i = 0; structs != nullptr && i < structs->size(); i++) {
    Struct copy;
    std::memcpy(&copy, structs->Data() + i * sizeof copy, sizeof copy);
    visit(copy);
  }
}

}  // namespace homing
