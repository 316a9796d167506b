#include "wire/message.hpp"

#include <algorithm>

namespace homing {

template <typename Message>
const Message* MessageReader::read(Bytes bytes) {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  if (bytes.size() < kWord || bytes.size() > kMaxServerFrameBytes) {
    return nullptr;
  }

  // Builders align fields from the end of the buffer. One that was finished with a size prefix is
  // four bytes short of whole words here, so lining up the end suits both kinds.
  const std::size_t words = (bytes.size() + kWord - 1) / kWord;
  const std::size_t padding = (words * kWord - bytes.size()) & kFramePrefixBytes;
  aligned_.resize(std::max(aligned_.size(), words));
  auto* const storage = reinterpret_cast<std::uint8_t*>(aligned_.data());
  std::copy(bytes.begin(), bytes.end(), storage + padding);

  constexpr int kMaxDepth = 8;
  const auto max_tables = static_cast<flatbuffers::uoffset_t>(bytes.size());
  flatbuffers::Verifier verifier(storage, padding + bytes.size(), kMaxDepth, max_tables);
  if (verifier.VerifyOffset(padding) == 0) {
    return nullptr;
  }
  const auto* message = flatbuffers::GetRoot<Message>(storage + padding);
  return message->Verify(verifier) && message->body() != nullptr ? message : nullptr;
}

const fb::ClientMessage* MessageReader::read_from_client(Bytes bytes) {
  return read<fb::ClientMessage>(bytes);
}

const fb::ServerMessage* MessageReader::read_from_server(Bytes bytes) {
  return read<fb::ServerMessage>(bytes);
}

void put_in_frame(Bytes message, std::vector<std::uint8_t>& frame) {
  frame.resize(kFramePrefixBytes + message.size());
  store_little_endian(static_cast<std::uint32_t>(message.size()), frame);
  std::copy(message.begin(), message.end(), frame.begin() + kFramePrefixBytes);
}

}  // namespace homing
