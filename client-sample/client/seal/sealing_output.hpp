#pragma once

#include <optional>

#include "client/core/client_output.hpp"
#include "seal/seal.hpp"

namespace homing {

/// The base of a transport that speaks to homing-server by UDP. It seals what the core sends, and
/// opens what comes for it.
class SealingOutput : public ClientOutput {
 protected:
  virtual void send_sealed(Bytes datagram) = 0;

  /// The result's message lies in `buffer`.
  InboundDatagram open(Bytes datagram, DatagramBuffer& buffer);

 private:
  void set_keys(const Credentials& credentials) final;
  std::size_t send_datagram(Bytes message) final;

  std::optional<Sealer> sealer_;
  std::optional<Opener> opener_;
};

}  // namespace homing
