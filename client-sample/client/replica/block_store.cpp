#include "client/replica/block_store.hpp"

#include "wire/message.hpp"

namespace homing {

BlockStore::Result BlockStore::add(const fb::Fragment& fragment) {
  const Bytes data = bytes_of(fragment.data());
  Entry* const place = entry_for(fragment.tick() / steps_);
  if (place == nullptr || data.empty() || fragment.index() >= fragment.count() ||
      cost_ > kMaxBytes) {
    return Result::refused;
  }

  Entry& entry = *place;
  const bool is_new = entry.cost == 0;
  const auto charge = [&](std::size_t bytes) {
    entry.cost += bytes;
    cost_ += bytes;
  };
  if (is_new && fragment.count() == 1) {
    charge(sizeof entry + data.size());
    entry.bytes.assign(data.begin(), data.end());
    return Result::completed;
  }
  if (is_new) {
    charge(sizeof entry + fragment.count() * sizeof(Bytes));
    entry.fragments.resize(fragment.count());
    entry.missing = fragment.count();
  }

  if (entry.fragments.size() != fragment.count() || !entry.fragments[fragment.index()].empty()) {
    return Result::refused;
  }
  charge(data.size());
  entry.fragments[fragment.index()].assign(data.begin(), data.end());
  if (--entry.missing > 0) {
    return Result::incomplete;
  }

  entry.bytes.reserve(entry.cost - sizeof entry - fragment.count() * sizeof(Bytes));
  for (const auto& piece : std::exchange(entry.fragments, {})) {
    entry.bytes.insert(entry.bytes.end(), piece.begin(), piece.end());
  }
  return Result::completed;
}

BlockStore::Entry* BlockStore::entry_for(std::int64_t number) {
  first_number_ = entries_.empty() ? number : first_number_;
  const std::int64_t end = std::max(first_number_ + std::ssize(entries_), number + 1);
  if (end - std::min(first_number_, number) > kMaxBlocks) {
    return nullptr;
  }

  for (; first_number_ > number; first_number_--) {
    entries_.emplace_front();
  }
  entries_.resize(end - first_number_);
  return &entries_[number - first_number_];
}

Bytes BlockStore::find(Tick last_tick) const {
  const std::int64_t index = count(last_tick) / steps_ - first_number_;
  return index >= 0 && index < std::ssize(entries_) ? Bytes(entries_[index].bytes) : Bytes();
}

void BlockStore::forget_through(Tick tick) {
  for (; !entries_.empty() && first_number_ * steps_ <= count(tick); first_number_++) {
    cost_ -= entries_.front().cost;
    entries_.pop_front();
  }
}

void BlockStore::clear() {
  entries_.clear();
  cost_ = 0;
}

}  // namespace homing
