#pragma once

#include <deque>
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

  /// The furthest apart that the oldest and the newest block may be.
  static constexpr std::int64_t kMaxBlocks = 1 << 16;

  /// A block is `steps` ticks long, and its last tick is a multiple of that.
  explicit BlockStore(int steps) : steps_(steps) {}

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

  Entry* entry_for(std::int64_t number);

  int steps_;
  std::int64_t first_number_ = 0;
  std::deque<Entry> entries_;
  std::size_t cost_ = 0;
};

}  // namespace homing
