#include "client/replica/block_store.hpp"

#include "wire/message.hpp"

namespace homing {

BlockStore::Result BlockStore::add(const fb::Fragment& fragment) {
  const Bytes data = bytes_of(fragment.data());
  if (data.empty() || fragment.index() >= fragment.count() || cost_ > kMaxBytes) {
    return Result::refused;
  }

  Entry& entry = entries_.try_emplace(entries_.end(), Tick{fragment.tick()})->second;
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

  for (const auto& piece : std::exchange(entry.fragments, {})) {
    entry.bytes.insert(entry.bytes.end(), piece.begin(), piece.end());
  }
  return Result::completed;
}

Bytes BlockStore::find(Tick last_tick) const {
  const auto found = entries_.find(last_tick);
  return found != entries_.end() ? Bytes(found->second.bytes) : Bytes();
}

void BlockStore::forget_through(Tick tick) {
  while (!entries_.empty() && entries_.begin()->first <= tick) {
    cost_ -= entries_.begin()->second.cost;
    entries_.erase(entries_.begin());
  }
}

void BlockStore::clear() {
  entries_.clear();
  cost_ = 0;
}

}  // namespace homing
