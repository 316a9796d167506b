// Any text is either refused, or is a threshold that can be judged and that reads back the same.

#include "bots/results/threshold.hpp"

#include <cstdint>
#include <cstdlib>
#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing::bots;

  Threshold threshold;
  try {
    threshold = parse_threshold({reinterpret_cast<const char*>(data), size});
  } catch (const std::invalid_argument&) {
    return 0;
  }

  const Threshold again = parse_threshold(threshold.text);
  if (again.key != threshold.key || again.comparison != threshold.comparison ||
      again.limit != threshold.limit || judge({&threshold, 1}, {})[0].figure.key != threshold.key) {
    std::abort();
  }
  return 0;
}
