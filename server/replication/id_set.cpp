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

void IdSet::insert(MissileId first, std::uint64_t count) {
  for (auto id = static_cast<std::uint64_t>(first); count > 0;) {
    const std::uint64_t in_word = std::min(count, kWordBits - id % kWordBits);
    insert(Word{id / kWordBits, ~std::uint64_t{0} >> (kWordBits - in_word) << id % kWordBits});
    id += in_word;
    count -= in_word;
  }
}

void IdSet::insert(Word added) {
  auto word = words_.end();
  if (!words_.empty() && words_.back().number >= added.number) {
    word = words_.back().number == added.number
               ? word - 1
               : std::ranges::lower_bound(words_, added.number, {}, &Word::number);
  }
  if (word == words_.end() || word->number != added.number) {
    word = words_.insert(word, {added.number});
  }
  size_ += std::popcount(added.bits & ~word->bits);
  word->bits |= added.bits;
}

void IdSet::subtract(const IdSet& others, IdSet& removed) {
  removed.clear();
  auto word = words_.begin();
  for (const Word& other : others.words_) {
    // Numbers rise by at least one, which keeps the search short in a large and cold set.
    if (word != words_.end() && word->number < other.number) {
      const auto reach = std::min<std::uint64_t>(other.number - word->number, words_.end() - word);
      word = std::ranges::lower_bound(word, word + static_cast<std::ptrdiff_t>(reach), other.number,
                                      {}, &Word::number);
    }
    if (word != words_.end() && word->number == other.number && (word->bits & other.bits) != 0) {
      removed.words_.push_back({word->number, word->bits & other.bits});
      removed.size_ += std::popcount(word->bits & other.bits);
      word->bits &= ~other.bits;
      emptied_words_ += word->bits == 0 ? 1 : 0;
    }
  }
  size_ -= removed.size_;
  if (emptied_words_ > words_.size() / 4) {
    emptied_words_ = 0;
    std::erase_if(words_, [](const Word& each) { return each.bits == 0; });
  }
}

void IdSet::clear() {
  words_.clear();
  size_ = 0;
  emptied_words_ = 0;
}

}  // namespace homing
