#pragma once

// For lists that are kept in rising order of `id`.

#include <algorithm>
#include <iterator>

namespace homing {

/// Null if it is not there.
template <typename List, typename Id>
auto* find_by_id(List&& list, Id id) {
  const auto found = std::partition_point(std::begin(list), std::end(list),
                                          [&](const auto& item) { return item.id < id; });
  return found != std::end(list) && found->id == id ? &*found : nullptr;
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
