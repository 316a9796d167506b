#pragma once

// For lists that are kept in rising order of `id`.

#include <algorithm>
#include <iterator>
#include <limits>

#include "homing/ids.hpp"

namespace homing {

constexpr MissileId kHighestMissile{std::numeric_limits<std::uint64_t>::max()};

/// Null if it is not there.
template <typename List, typename Id>
auto* find_by_id(List&& list, Id id) {
  // As std::lower_bound, which would mispredict every other step.
  auto* item = std::data(list);
  for (std::size_t length = std::size(list); length > 1; length -= length / 2) {
    item += length / 2 * static_cast<std::size_t>(item[length / 2 - 1].id < id);
  }
  return !std::empty(list) && item->id == id ? item : nullptr;
}

/// The first from `first` on whose id is not below `id`. Ids are mostly consecutive, so it looks
/// where that would put it, and searches back from there in growing strides.
template <typename Iterator, typename Id>
Iterator skip_to_id(Iterator first, Iterator last, Id id) {
  if (first == last || first->id >= id) {
    return first;
  }
  const std::uint64_t most = static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(first->id);
  last = first + static_cast<std::ptrdiff_t>(std::min<std::uint64_t>(most, last - first));

  std::ptrdiff_t stride = 1;
  for (; stride < last - first && last[-stride].id >= id; stride *= 2) {
    last -= stride;
  }
  return std::partition_point(last - std::min(stride - 1, last - first), last,
                              [&](const auto& item) { return item.id < id; });
}

/// Where a missile was last seen in a list. A search of a crowd would miss the cache at every step.
struct MissilePlace {
  MissileId id = MissileId::none;
  std::size_t index = 0;

  /// Null if it is no longer there.
  template <typename List>
  auto* in(List& list) const {
    return index < list.size() && list[index].id == id ? &list[index] : nullptr;
  }
};

/// For finding rising ids in turn: null if `id` is not there, and `next` moves past it either way.
template <typename Iterator, typename Id>
auto* take_id(Iterator& next, Iterator last, Id id) {
  next = skip_to_id(next, last, id);
  return next != last && next->id == id ? &*next++ : nullptr;
}

/// Merges `more` into `list` from the back, so that what comes before them all stays put.
template <typename List>
void insert_by_id(List& list, const List& more) {
  std::size_t unmoved = list.size();
  list.resize(unmoved + more.size());
  for (std::size_t waiting = more.size(); waiting > 0;) {
    auto& place = list[unmoved + waiting - 1];
    place = unmoved > 0 && list[unmoved - 1].id > more[waiting - 1].id ? list[--unmoved]
                                                                       : more[--waiting];
  }
}

template <typename List>
void sort_by_id(List& list) {
  const auto before = [](const auto& a, const auto& b) { return a.id < b.id; };
  if (!std::is_sorted(list.begin(), list.end(), before)) {
    std::sort(list.begin(), list.end(), before);
  }
}

/// Calls `visit(a, b)` once for each id in either list, with null for the list that lacks it.
template <typename ListA, typename ListB, typename Visit>
void merge_by_id(ListA& list_a, ListB& list_b, Visit visit) {
  auto a = std::begin(list_a);
  auto b = std::begin(list_b);
  while (a != std::end(list_a) || b != std::end(list_b)) {
    const bool in_a = b == std::end(list_b) || (a != std::end(list_a) && a->id <= b->id);
    const bool in_b = a == std::end(list_a) || (b != std::end(list_b) && b->id <= a->id);
    visit(in_a ? &*a++ : nullptr, in_b ? &*b++ : nullptr);
  }
}

}  // namespace homing
