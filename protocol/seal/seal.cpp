#include "seal/seal.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <stdexcept>

namespace homing {
namespace {

/// These calls fail only when OpenSSL itself is broken, and nothing may be sent unsealed.
void require(bool succeeded, const char* step) {
  if (!succeeded) {
    throw std::runtime_error(std::string("could not ") + step);
  }
}

void fill_randomly(std::span<std::uint8_t> bytes) {
  require(RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) == 1, "make random bytes");
}

CipherContext make_cipher(const Key& key, bool encrypts) {
  CipherContext cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  require(cipher != nullptr && EVP_CipherInit_ex(cipher.get(), EVP_aes_128_gcm(), nullptr,
                                                 key.data(), nullptr, encrypts ? 1 : 0) == 1,
          "set up AES-128-GCM");
  return cipher;
}

bool run_cipher(EVP_CIPHER_CTX* cipher, const std::uint8_t* nonce, Bytes input,
                std::uint8_t* output) {
  constexpr int kSameDirection = -1;
  int written = 0;
  return EVP_CipherInit_ex(cipher, nullptr, nullptr, nullptr, nonce, kSameDirection) == 1 &&
         EVP_CipherUpdate(cipher, output, &written, input.data(), static_cast<int>(input.size())) ==
             1;
}

bool finish_cipher(EVP_CIPHER_CTX* cipher) {
  std::uint8_t unused = 0;
  int written = 0;
  return EVP_CipherFinal_ex(cipher, &unused, &written) == 1;
}

}  // namespace

std::uint64_t random_token() {
  std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
  fill_randomly(bytes);
  return load_little_endian<std::uint64_t>(bytes);
}

Credentials random_credentials() {
  Credentials credentials;
  while (credentials.session == SessionId::none) {
    credentials.session = SessionId{static_cast<std::uint32_t>(random_token())};
  }
  fill_randomly(credentials.resume_key);
  fill_randomly(credentials.client_key);
  fill_randomly(credentials.server_key);
  return credentials;
}

SessionId session_of(Bytes datagram) {
  return datagram.size() < sizeof(SessionId)
             ? SessionId::none
             : SessionId{load_little_endian<std::uint32_t>(datagram)};
}

Sealer::Sealer(SessionId session, const Key& key, std::uint64_t first_sequence)
    : cipher_(make_cipher(key, true)), session_(session), sequence_(first_sequence) {}

Bytes Sealer::seal(Bytes message, DatagramBuffer& buffer) {
  require(message.size() <= kMaxPacketBytes, "fit a message in a datagram");
  store_little_endian(static_cast<std::uint32_t>(session_), buffer);
  store_little_endian(sequence_++, std::span(buffer).subspan(sizeof session_));

  std::uint8_t* const body = buffer.data() + kDatagramHeaderBytes;
  require(run_cipher(cipher_.get(), buffer.data(), message, body) && finish_cipher(cipher_.get()) &&
              EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_GET_TAG, kDatagramTagBytes,
                                  body + message.size()) == 1,
          "seal a datagram");
  return Bytes(buffer).first(message.size() + kSealBytes);
}

Opener::Opener(const Key& key) : cipher_(make_cipher(key, false)) {}

std::variant<Opened, SealFault> Opener::open(Bytes datagram, DatagramBuffer& buffer) {
  if (datagram.size() <= kSealBytes || datagram.size() > kMaxDatagramBytes) {
    return SealFault::wrong_size;
  }

  const Bytes body = datagram.subspan(kDatagramHeaderBytes, datagram.size() - kSealBytes);
  std::array<std::uint8_t, kDatagramTagBytes> tag{};
  std::copy_n(datagram.last(tag.size()).begin(), tag.size(), tag.begin());
  const bool genuine =
      run_cipher(cipher_.get(), datagram.data(), body, buffer.data()) &&
      EVP_CIPHER_CTX_ctrl(cipher_.get(), EVP_CTRL_AEAD_SET_TAG, tag.size(), tag.data()) == 1 &&
      finish_cipher(cipher_.get());
  if (!genuine) {
    return SealFault::forged;
  }

  const auto sequence = load_little_endian<std::uint64_t>(datagram.subspan(sizeof(SessionId)));
  if (was_seen(sequence)) {
    return SealFault::replayed;
  }
  mark_seen(sequence);
  return Opened{Bytes(buffer).first(body.size()), sequence, sequence == newest_};
}

bool Opener::was_seen(std::uint64_t sequence) const {
  return sequence <= newest_ &&
         (newest_ - sequence >= kReplayWindow || seen_[sequence % kReplayWindow]);
}

void Opener::mark_seen(std::uint64_t sequence) {
  if (sequence > newest_) {
    const std::uint64_t entering = std::min<std::uint64_t>(sequence - newest_, kReplayWindow);
    for (std::uint64_t i = 0; i < entering; i++) {
      seen_.reset((sequence - i) % kReplayWindow);
    }
    newest_ = sequence;
  }
  seen_.set(sequence % kReplayWindow);
}

}  // namespace homing
