#pragma once

#include <memory>

namespace homing::viewer {

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};

/// A C library's handle, and the function that frees it.
template <typename Handle, auto destroy>
using Owned = std::unique_ptr<Handle, Destroy<destroy>>;

}  // namespace homing::viewer
