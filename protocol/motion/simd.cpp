#include "motion/simd.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motion/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace homing::HWY_NAMESPACE {

std::int64_t dispatched_target() {
  return HWY_TARGET;
}

}  // namespace homing::HWY_NAMESPACE

#if HWY_ONCE
namespace homing {

HWY_EXPORT(dispatched_target);

namespace {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

/// Highway builds one of two portable targets, depending on the compiler.
std::string name_of_target(std::int64_t target) {
  return target == HWY_EMU128 ? "scalar" : lower_case(hwy::TargetName(target));
}

/// Listed once, before any is disabled.
const std::vector<std::int64_t>& usable_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

bool switch_target(std::string_view name) {
  const auto found = std::ranges::find(usable_targets(), lower_case(name), name_of_target);
  if (found == usable_targets().end()) {
    return false;
  }
  // Each target is one bit, and the better ones are the lower bits.
  hwy::DisableTargets(*found - 1);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  return true;
}

std::optional<std::string> switch_to_environment() {
  const char* name = std::getenv("HOMING_SIMD");
  if (name == nullptr || *name == '\0' || switch_target(name)) {
    return std::nullopt;
  }
  std::string error = "HOMING_SIMD names no instruction set of this machine, which has:";
  for (const std::string& usable : instruction_sets()) {
    error += " " + usable;
  }
  return error;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names(usable_targets().size());
  std::ranges::transform(usable_targets(), names.begin(), name_of_target);
  return names;
}

std::string instruction_set() {
  apply_simd_environment();
  return name_of_target(HWY_DYNAMIC_DISPATCH(dispatched_target)());
}

bool use_instruction_set(std::string_view name) {
  apply_simd_environment();
  return switch_target(name);
}

const std::optional<std::string>& apply_simd_environment() {
  static const std::optional<std::string> error = switch_to_environment();
  return error;
}

}  // namespace homing
#endif
