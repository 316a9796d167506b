#include "wire/parcel_receipts.hpp"

#include <algorithm>

namespace homing {

bool ParcelReceipts::accept(std::uint64_t number) {
  if (number <= contiguous_ || number - contiguous_ > kParcelWindow ||
      arrived_[number % kParcelWindow]) {
    return false;
  }

  arrived_.set(number % kParcelWindow);
  newest_ = std::max(newest_, number);
  while (arrived_[(contiguous_ + 1) % kParcelWindow]) {
    arrived_.reset(++contiguous_ % kParcelWindow);
  }
  return true;
}

Bytes ParcelReceipts::ahead(Bitmap& bitmap) const {
  const std::size_t bits = newest_ - contiguous_;
  const std::size_t bytes = (bits + 7) / 8;
  std::fill_n(bitmap.begin(), bytes, 0);
  for (std::size_t bit = 0; bit < bits; bit++) {
    if (arrived_[(contiguous_ + 1 + bit) % kParcelWindow]) {
      bitmap[bit / 8] |= 1U << (bit % 8);
    }
  }
  return Bytes(bitmap).first(bytes);
}

}  // namespace homing
