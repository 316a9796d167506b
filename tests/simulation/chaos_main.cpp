// chaos COUNT [FIRST]    plays COUNT seeds from FIRST (1), and prints each that breaks a rule.

#include <iostream>

#include "simulation/chaos.hpp"

int main(int argc, char** argv) try {
  const std::uint64_t count = argc > 1 ? std::stoull(argv[1]) : 200;
  const std::uint64_t first = argc > 2 ? std::stoull(argv[2]) : 1;

  std::uint64_t failed = 0;
  for (std::uint64_t seed = first; seed < first + count; seed++) {
    std::vector<std::string> broken;
    try {
      broken = homing::sim::play_through_chaos(seed);
    } catch (const std::exception& error) {
      broken = {error.what()};
    }
    if (!broken.empty()) {
      failed++;
      std::cout << "seed " << seed << " FAILED: " << broken.front() << " (repeat it with: chaos 1 "
                << seed << ")\n"
                << std::flush;
    }
  }
  std::cout << count - failed << " of " << count << " seeds kept every rule\n";
  return failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "usage: chaos COUNT [FIRST] (" << error.what() << ")\n";
  return 2;
}
