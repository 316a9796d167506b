#pragma once

// Which instruction set the vector kernels run on. It changes their speed and never their results.
// The default is the processor's best, or the one that the environment variable HOMING_SIMD names.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homing {

/// Those that both this build and this processor have, best first, such as "avx2" and "scalar".
std::vector<std::string> instruction_sets();

/// The one in use.
std::string instruction_set();

/// Switches the whole process. False if `name`, in any letter case, is not in instruction_sets().
bool use_instruction_set(std::string_view name);

/// Applies HOMING_SIMD on the first call, which the first Swarm makes if no one has. Returns what
/// is wrong with the variable's value, if anything; such a value changes nothing.
const std::optional<std::string>& apply_simd_environment();

}  // namespace homing
