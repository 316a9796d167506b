#pragma once

#include <algorithm>

#include "wire/bytes.hpp"

namespace homing {

/// Cuts a fuzzer's input into records: a control byte, a 16-bit size, and that many bytes.
template <typename Visit>
void for_each_record(Bytes input, Visit visit) {
  constexpr int kMostRecords = 32;
  for (int i = 0; i < kMostRecords && input.size() >= 3; i++) {
    const std::size_t size = std::min<std::size_t>(input[1] | input[2] << 8U, input.size() - 3);
    visit(input[0], input.subspan(3, size));
    input = input.subspan(3 + size);
  }
}

}  // namespace homing
