// Flies the pinned battles with the code that is in an SDK, on every instruction set.

#include <cstdio>

#include "motion/simd.hpp"
#include "unit/motion/pinned_battles.hpp"

int main() {
  int failures = 0;
  for (const std::string& name : homing::instruction_sets()) {
    const bool is_pinned = homing::use_instruction_set(name) &&
                           homing::hash_of_a_battle() == homing::kHashOfABattle &&
                           homing::hash_of_an_armed_battle() == homing::kHashOfAnArmedBattle;
    std::printf("%s: %s\n", name.c_str(), is_pinned ? "the pinned bits" : "OTHER BITS");
    failures += is_pinned ? 0 : 1;
  }
  return failures;
}
