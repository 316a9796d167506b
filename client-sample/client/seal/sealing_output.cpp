#include "client/seal/sealing_output.hpp"

#include <cassert>

namespace homing {

void SealingOutput::set_keys(const Credentials& credentials) {
  sealer_.emplace(credentials.session, credentials.client_key);
  opener_.emplace(credentials.server_key);
}

std::size_t SealingOutput::send_datagram(Bytes message) {
  assert(sealer_);
  DatagramBuffer buffer;
  const Bytes datagram = sealer_->seal(message, buffer);
  send_sealed(datagram);
  return datagram.size();
}

InboundDatagram SealingOutput::open(Bytes datagram, DatagramBuffer& buffer) {
  if (opener_) {
    const auto result = opener_->open(datagram, buffer);
    if (const auto* opened = std::get_if<Opened>(&result)) {
      return {opened->message, opened->sequence, datagram.size()};
    }
  }
  return {.wire_bytes = datagram.size()};
}

}  // namespace homing
