#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "world/track.hpp"

namespace homing {

/// A set of slots that can refuse to grow.
class SlotSet {
 public:
  [[nodiscard]] bool contains(Slot slot) const {
    return (word(index_of(slot) / kWordBits) & bit_of(slot)) != 0;
  }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// False if it already has `limit` others. Slot::none always fits, and is not kept.
  bool insert(Slot slot, std::size_t limit = kMaxSlots) {
    if (slot == Slot::none || contains(slot)) {
      return true;
    }
    if (size_ >= limit) {
      return false;
    }
    words_.resize(std::max(words_.size(), index_of(slot) / kWordBits + 1));
    words_[index_of(slot) / kWordBits] |= bit_of(slot);
    size_++;
    return true;
  }

  void clear() {
    words_.clear();
    size_ = 0;
  }

  // Sets are compared 64 slots at a time. Words past the last are 0.
  static constexpr std::size_t kWordBits = 64;
  [[nodiscard]] std::size_t word_count() const { return words_.size(); }
  [[nodiscard]] std::uint64_t word(std::size_t number) const {
    return number < words_.size() ? words_[number] : 0;
  }
  void set_word(std::size_t number, std::uint64_t bits) {
    words_.resize(std::max(words_.size(), number + 1));
    size_ += std::popcount(bits);
    size_ -= std::popcount(std::exchange(words_[number], bits));
  }
  static Slot slot_at(std::size_t number, int bit) {
    return static_cast<Slot>(number * kWordBits + bit);
  }

 private:
  static std::uint64_t bit_of(Slot slot) { return std::uint64_t{1} << index_of(slot) % kWordBits; }

  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

}  // namespace homing
