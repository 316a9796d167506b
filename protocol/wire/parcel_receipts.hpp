#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "wire/bytes.hpp"

namespace homing {

/// The server never sends a parcel this far past the oldest that is unacknowledged.
constexpr std::size_t kParcelWindow = 2048;

/// Which parcels have arrived: the receiving half of exactly-once delivery.
class ParcelReceipts {
 public:
  using Bitmap = std::array<std::uint8_t, kParcelWindow / 8>;

  /// True only the first time that a number arrives.
  bool accept(std::uint64_t number);

  /// Every parcel up to this one has arrived.
  [[nodiscard]] std::uint64_t contiguous() const { return contiguous_; }
  [[nodiscard]] std::uint64_t newest() const { return newest_; }

  /// Writes Commands.parcels_ahead into `bitmap`. Empty unless there is a gap.
  Bytes ahead(Bitmap& bitmap) const;

 private:
  std::uint64_t contiguous_ = 0;
  std::uint64_t newest_ = 0;
  std::bitset<kParcelWindow> arrived_;  ///< Past `contiguous_`, by number modulo the window.
};

}  // namespace homing
