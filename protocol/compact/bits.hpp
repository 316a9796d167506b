#pragma once

// A writer and a reader with the same calls, so that one function describes a layout for both.
// Bits fill each byte from its lowest.
//
//   fixed(v, n)     v in n bits
//   natural(v, k)   an exponential Golomb code of order k: short for values up to about 2^k, and
//                   two bits longer for each doubling after that
//   integer(v, k)   natural, of 0, -1, 1, -2, 2... numbered 0, 1, 2, 3, 4...
//   unit(v)         0 in one bit, and -1 or 1 in two

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "wire/bytes.hpp"

namespace homing {

constexpr std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1U ^ static_cast<std::uint64_t>(value >> 63U);
}

constexpr std::int64_t unzigzag(std::uint64_t value) {
  return static_cast<std::int64_t>(value >> 1U ^ (0 - (value & 1U)));
}

constexpr std::uint64_t low_bits(std::uint64_t value, int bits) {
  return value & ((std::uint64_t{1} << bits) - 1);
}

constexpr int bit_width(std::uint64_t value) {
  return 64 - std::countl_zero(value);
}

/// The widest field, and the most significant bits of a natural.
constexpr int kMaxFieldBits = 56;

constexpr std::size_t kMaxListBytes = 64 << 20;

class BitWriter {
 public:
  static constexpr bool kReads = false;

  explicit BitWriter(std::vector<std::uint8_t>& bytes) : bytes_(bytes) {}

  template <typename Value>
  [[gnu::always_inline]] void fixed(const Value& value, int bits) {
    if (written_ + sizeof pending_ > bytes_.size()) [[unlikely]] {
      grow();
    }

    // The whole word is stored each time, and its unfinished byte is stored again by the next call.
    const std::uint64_t word = pending_ | low_bits(static_cast<std::uint64_t>(value), bits)
                                              << pending_bits_;
    const unsigned word_bits = pending_bits_ + bits;
    std::uint8_t* const place = bytes_.data() + written_;
    written_ += word_bits / 8;
    pending_ = word >> (word_bits / 8 * 8);
    pending_bits_ = word_bits % 8;
    if constexpr (std::endian::native == std::endian::little) {
      std::memcpy(place, &word, sizeof word);
    } else {
      store_little_endian(word, std::span(place, sizeof word));
    }
  }

  template <typename Value>
  void natural(const Value& value, int order) {
    const std::uint64_t shifted = static_cast<std::uint64_t>(value) + (std::uint64_t{1} << order);
    const int bits = bit_width(shifted) - 1;
    const int prefix = bits - order + 1;
    if (prefix + bits <= kMaxFieldBits) {
      fixed((shifted << 1U | 1U) << (prefix - 1), prefix + bits);
    } else {
      fixed(std::uint64_t{1} << (prefix - 1), prefix);
      fixed(shifted, bits);
    }
  }

  void integer(std::int32_t value, int order) { natural(zigzag(value), order); }

  void unit(std::int32_t value) { fixed(value & 3, 1 + (value & 1)); }

  /// Appends the bits from `begin` to `end` of what another writer wrote. A whole word must be
  /// readable at each of their bytes.
  void copy(Bytes from, std::size_t begin, std::size_t end) {
    for (; begin < end; begin += kMaxFieldBits) {
      fixed(load_little_endian<std::uint64_t>(from.subspan(begin / 8)) >> begin % 8,
            static_cast<int>(std::min<std::size_t>(end - begin, kMaxFieldBits)));
    }
  }

  template <typename Item>
  void length(const std::vector<Item>& items) {
    natural(items.size(), 0);
  }

  /// Pads the last byte.
  void finish() { bytes_.resize(written_ + (pending_bits_ > 0 ? 1 : 0)); }

  [[nodiscard]] std::size_t bytes_written() const { return written_; }
  [[nodiscard]] std::size_t bits_written() const { return written_ * 8 + pending_bits_; }

 private:
  [[gnu::noinline]] void grow() { bytes_.resize(2 * bytes_.size() + 256); }

  std::vector<std::uint8_t>& bytes_;
  std::size_t written_ = 0;
  std::uint64_t pending_ = 0;
  unsigned pending_bits_ = 0;
};

/// Reads zeros once it has failed, so a layout checks failed() only at its end.
class BitReader {
 public:
  static constexpr bool kReads = true;

  explicit BitReader(Bytes bytes) : bytes_(bytes) {}

  template <typename Value>
  void fixed(Value& value, int bits) {
    value = static_cast<Value>(low_bits(peek(), bits));
    position_ += bits;
  }

  template <typename Value>
  void natural(Value& value, int order) {
    std::uint64_t window = peek();
    const int zeros = std::countr_zero(window);
    const int bits = zeros + order;
    if (bits >= kMaxFieldBits) {
      fail();
      value = {};
      return;
    }

    position_ += zeros + 1;
    window = zeros + 1 + bits <= kMaxFieldBits ? window >> (zeros + 1) : peek();
    position_ += bits;
    value = static_cast<Value>((std::uint64_t{1} << bits) + low_bits(window, bits) -
                               (std::uint64_t{1} << order));
  }

  void integer(std::int32_t& value, int order) {
    std::uint64_t code = 0;
    natural(code, order);
    value = static_cast<std::int32_t>(unzigzag(code));
  }

  void unit(std::int32_t& value) {
    const auto two_bits = static_cast<std::int32_t>(peek() & 3U);
    value = (two_bits & 1) * (2 - two_bits);
    position_ += 1 + (two_bits & 1);
  }

  /// Every item takes at least a bit, and no list may ask for more than kMaxListBytes.
  template <typename Item>
  void length(std::vector<Item>& items) {
    std::uint64_t size = 0;
    natural(size, 0);
    items.clear();
    if (size > kMaxListBytes / sizeof(Item)) {
      fail();
    }
    items.resize(can_hold(size) ? size : 0);
  }

  /// Fails unless as many bits remain.
  bool can_hold(std::uint64_t bits) {
    if (position_ + bits > bytes_.size() * 8) {
      fail();
    }
    return !failed();
  }

  void fail() { position_ = bytes_.size() * 8 + 1; }
  [[nodiscard]] bool failed() const { return position_ > bytes_.size() * 8; }

 private:
  /// At least the next kMaxFieldBits bits.
  [[nodiscard]] std::uint64_t peek() const {
    const std::size_t first = position_ / 8;
    std::uint64_t window = 0;
    if (std::endian::native == std::endian::little && first + sizeof window <= bytes_.size()) {
      std::memcpy(&window, bytes_.data() + first, sizeof window);
    } else {
      for (std::size_t i = first; i < std::min(first + sizeof window, bytes_.size()); i++) {
        window |= std::uint64_t{bytes_[i]} << (8 * (i - first));
      }
    }
    return window >> (position_ % 8);
  }

  Bytes bytes_;
  std::size_t position_ = 0;
};

}  // namespace homing
