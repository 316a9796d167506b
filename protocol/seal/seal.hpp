#pragma once

// A datagram, with its numbers little-endian:
//
//   session id   4 bytes   routes it, whatever address it comes from
//   sequence     8 bytes   rises by one with each datagram; the nonce is these 12 bytes
//   message      n bytes   encrypted with AES-128-GCM, under the key of its direction
//   tag         16 bytes
//
// A wrong session id or sequence makes a wrong nonce, so the tag covers the header too.

#include <array>
#include <bitset>
#include <memory>
#include <variant>

#include "wire/handshake.hpp"

struct evp_cipher_ctx_st;

namespace homing {

constexpr std::size_t kDatagramHeaderBytes = 12;
constexpr std::size_t kDatagramTagBytes = 16;
constexpr std::size_t kSealBytes = kDatagramHeaderBytes + kDatagramTagBytes;
static_assert(kMaxPacketBytes + kSealBytes == kMaxDatagramBytes);

using DatagramBuffer = std::array<std::uint8_t, kMaxDatagramBytes>;
using CipherContext = std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)>;

/// From the system's secure generator.
std::uint64_t random_token();
Credentials random_credentials();

/// The session that a datagram claims to belong to, or none if it is too short to say.
SessionId session_of(Bytes datagram);

class Sealer {
 public:
  Sealer(SessionId session, const Key& key, std::uint64_t first_sequence = 1);

  /// Writes the datagram into `buffer`. The message is at most kMaxPacketBytes long.
  Bytes seal(Bytes message, DatagramBuffer& buffer);

 private:
  CipherContext cipher_;
  SessionId session_;
  std::uint64_t sequence_;
};

enum class SealFault : std::uint8_t { wrong_size, forged, replayed };

struct Opened {
  Bytes message;
  std::uint64_t sequence = 0;
  bool is_newest = false;
};

class Opener {
 public:
  /// A datagram that is overtaken by this many others counts as replayed.
  static constexpr std::size_t kReplayWindow = 2048;

  explicit Opener(const Key& key);

  /// Writes the message into `buffer`. Each datagram opens only once.
  std::variant<Opened, SealFault> open(Bytes datagram, DatagramBuffer& buffer);

 private:
  [[nodiscard]] bool was_seen(std::uint64_t sequence) const;
  void mark_seen(std::uint64_t sequence);

  CipherContext cipher_;
  std::uint64_t newest_ = 0;
  std::bitset<kReplayWindow> seen_;  ///< By sequence, modulo the window.
};

}  // namespace homing
