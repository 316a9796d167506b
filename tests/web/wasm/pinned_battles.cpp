// Links the same library as homing.wasm does.

#include "unit/motion/pinned_battles.hpp"

namespace homing {

[[clang::export_name("flown")]] std::uint64_t flown(int motion_version) {
  return motion_version == 1 ? hash_of_a_battle() : hash_of_an_armed_battle();
}

[[clang::export_name("pinned")]] std::uint64_t pinned(int motion_version) {
  return motion_version == 1 ? kHashOfABattle : kHashOfAnArmedBattle;
}

}  // namespace homing
