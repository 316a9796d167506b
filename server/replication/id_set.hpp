#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "homing/ids.hpp"

namespace homing {

/// A set of missiles, as a bitmap without its empty words. Missiles are numbered as they are
/// launched, and mostly end in that order too. So a salvo shares a word, and two sets are compared
/// 64 missiles at a time.
class IdSet {
 public:
  static constexpr std::uint64_t kWordBits = 64;

  struct Word {
    std::uint64_t number = 0;  ///< Its lowest bit is the id `number * kWordBits`.
    std::uint64_t bits = 0;

    [[nodiscard]] MissileId id_at(int bit) const { return MissileId{number * kWordBits + bit}; }
  };

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool contains(MissileId id) const;

  /// By rising number. After a subtraction a few may be empty.
  [[nodiscard]] std::span<const Word> words() const { return words_; }

  /// Calls `visit(MissileId)` in rising order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Word& word : words_) {
      for (std::uint64_t bits = word.bits; bits != 0; bits &= bits - 1) {
        visit(word.id_at(std::countr_zero(bits)));
      }
    }
  }

  /// Inserts `count` ids in a row. Cheapest in rising order.
  void insert(MissileId first, std::uint64_t count = 1);

  /// Removes those of `others`, and replaces `removed` with the ones that it had.
  void subtract(const IdSet& others, IdSet& removed);

  void clear();

 private:
  void insert(Word added);

  std::vector<Word> words_;
  std::size_t size_ = 0;
  std::size_t emptied_words_ = 0;  ///< Since they were last cleared out.
};

}  // namespace homing
