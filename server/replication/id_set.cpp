#include "replication/id_set.hpp"

#include <algorithm>

namespace homing {
namespace {

IdSet::Word word_of(MissileId id) {
  const auto value = static_cast<std::uint64_t>(id);
  return {value / IdSet::kWordBits, std::uint64_t{1} << value % IdSet::kWordBits};
}

}  // namespace

bool IdSet::contains(MissileId id) const {
  const Word wanted = word_of(id);
  const auto word = std::ranges::lower_bound(words_, wanted.number, {}, &Word::number);
  return word != words_.end() && word->number == wanted.number && (word->bits & wanted.bits) != 0;
}

void IdSet::insert(MissileId id) {
  const Word added = word_of(id);
  auto word = words_.end();
  if (!words_.empty() && words_.back().number >= added.number) {
    word = words_.back().number == added.number
               ? word - 1
               : std::ranges::lower_bound(words_, added.number, {}, &Word::number);
  }
  if (word == words_.end() || word->number != added.number) {
    word = words_.insert(word, {added.number});
  }
  size_ += (word->bits & added.bits) == 0 ? 1 : 0;
  word->bits |= added.bits;
}

void IdSet::subtract(const IdSet& others, IdSet& removed) {
  removed.clear();
  bool has_emptied = false;
  auto word = words_.begin();
  for (const Word& other : others.words_) {
    word = std::ranges::lower_bound(word, words_.end(), other.number, {}, &Word::number);
    if (word != words_.end() && word->number == other.number && (word->bits & other.bits) != 0) {
      removed.words_.push_back({word->number, word->bits & other.bits});
      removed.size_ += std::popcount(word->bits & other.bits);
      word->bits &= ~other.bits;
      has_emptied = has_emptied || word->bits == 0;
    }
  }
  size_ -= removed.size_;
  if (has_emptied) {
    std::erase_if(words_, [](const Word& each) { return each.bits == 0; });
  }
}

void IdSet::clear() {
  words_.clear();
  size_ = 0;
}

}  // namespace homing
