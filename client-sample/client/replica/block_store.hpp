#pragma once

#include <map>
#include <vector>

#include "homing/ids.hpp"
#include "schema/homing_generated.h"
#include "wire/bytes.hpp"

namespace homing {

/// Puts blocks together from their fragments, and keeps them, still encoded, by their last tick.
class BlockStore {
 public:
  static constexpr std::size_t kMaxBytes = 128 << 20;

  enum class Result : std::uint8_t { incomplete, completed, refused };

  Result add(const fb::Fragment& fragment);

  /// Empty unless the block is complete.
  [[nodiscard]] Bytes find(Tick last_tick) const;
  void forget_through(Tick tick);
  void clear();

 private:
  struct Entry {
    std::vector<std::uint8_t> bytes;
    std::vector<std::vector<std::uint8_t>> fragments;
    std::size_t missing = 0;
    std::size_t cost = 0;
  };

  std::map<Tick, Entry> entries_;
  std::size_t cost_ = 0;
};

}  // namespace homing
