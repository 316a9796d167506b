#pragma once

// WebAssembly has one thread, and its standard library has no mutex.

#include <mutex>

namespace homing {

#ifdef __wasm__
struct Mutex {};
struct ScopedLock {
  explicit ScopedLock(Mutex& /*mutex*/) {}
};
#else
using Mutex = std::mutex;
using ScopedLock = std::scoped_lock<Mutex>;
#endif

}  // namespace homing
