#pragma once

#include <cstddef>

namespace homing {

constexpr std::size_t kCacheLineBytes = 64;

/// Starts to load memory into the cache. It is only a hint, so the memory need not be valid.
inline void prefetch_bytes([[maybe_unused]] const void* first, [[maybe_unused]] std::size_t size) {
#ifdef __GNUC__
  for (std::size_t offset = 0; offset < size; offset += kCacheLineBytes) {
    __builtin_prefetch(static_cast<const char*>(first) + offset);
  }
#endif
}

}  // namespace homing
