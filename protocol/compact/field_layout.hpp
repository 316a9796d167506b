#pragma once

// The codes that every part of a block uses. Each runs for writing and for reading: see bits.hpp.

#include <cassert>
#include <glm/ext/vector_int4.hpp>

#include "compact/bits.hpp"
#include "compact/block.hpp"

namespace homing {

template <typename Bits>
class FieldLayout {
 public:
  static constexpr int kLargestOrder = 31;
  static constexpr int kAbsoluteOrder = 14;
  static constexpr int kShipIdOrder = 6;

  FieldLayout(Bits& stream, const BlockShape& block_shape) : bits(stream), shape(block_shape) {
    assert(shape.layout >= 1 && shape.layout <= kLayoutVersion);
  }

  /// A good order for codes that add up to `sum`.
  static int order_for(std::uint64_t sum, std::size_t codes) {
    const std::uint64_t mean = codes == 0 ? 0 : (sum + codes / 2) / codes;
    return std::clamp(bit_width(mean * 3 / 4) - (mean > 2 ? 1 : 0), 0, kLargestOrder);
  }

  template <typename Vector>
  static std::uint64_t code_sum(const Vector& vector) {
    std::uint64_t sum = 0;
    for (int i = 0; i < Vector::length(); i++) {
      sum += zigzag(vector[i]);
    }
    return sum;
  }

  /// Sends the writer's choice, and returns it at both ends.
  int order(int choice) {
    std::uint64_t sent = choice;
    bits.natural(sent, 1);
    return expect(sent <= kLargestOrder) ? static_cast<int>(sent) : 0;
  }

  /// The same for a yes or no.
  bool flag(bool choice) {
    bits.fixed(choice, 1);
    return choice;
  }

  template <typename Vector>
  void vector(Vector& value, int code_order) {
    for (int i = 0; i < Vector::length(); i++) {
      bits.integer(value[i], code_order);
    }
  }

  /// In as few bits as the limit needs, which may be none.
  template <typename Value>
  void below(Value& value, std::uint64_t limit) {
    if (expect(limit > 0)) {
      bits.fixed(value, bit_width(limit - 1));
    }
    if (!expect(static_cast<std::uint64_t>(value) < limit)) {
      value = 0;
    }
  }

  bool expect(bool condition) {
    if constexpr (Bits::kReads) {
      if (!condition) {
        bits.fail();
      }
    }
    return condition;
  }

  Bits& bits;
  const BlockShape& shape;
};

}  // namespace homing
