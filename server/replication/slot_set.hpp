#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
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

  void erase(Slot slot) {
    if (contains(slot)) {
      words_[index_of(slot) / kWordBits] &= ~bit_of(slot);
      size_--;
    }
  }

  void clear() {
    words_.clear();
    size_ = 0;
  }

  /// Calls `visit(Slot)` in rising order. It may insert or erase that slot.
  template <typename Visit>
  friend void for_each_in_either(const SlotSet& one, const SlotSet& other, Visit visit) {
    for (std::size_t number = 0; number < std::max(one.words_.size(), other.words_.size());
         ++number) {
      for (auto bits = one.word(number) | other.word(number); bits != 0; bits &= bits - 1) {
        visit(static_cast<Slot>(number * kWordBits + std::countr_zero(bits)));
      }
    }
  }

 private:
  static constexpr std::size_t kWordBits = 64;

  static std::uint64_t bit_of(Slot slot) { return std::uint64_t{1} << index_of(slot) % kWordBits; }
  [[nodiscard]] std::uint64_t word(std::size_t number) const {
    return number < words_.size() ? words_[number] : 0;
  }

  std::vector<std::uint64_t> words_;
  std::size_t size_ = 0;
};

}  // namespace homing
