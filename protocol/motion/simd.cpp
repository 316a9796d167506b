#include "motion/simd.hpp"

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cstdint>
#include <cstdlib>

#include "motion/dispatch.hpp"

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

/// Whether the processor has all that Highway lets the compiler use for `target`. Under MSVC, which
/// cannot ask, only the baseline runs.
bool can_run(std::int64_t target) {
#if HWY_ARCH_X86 && defined(__GNUC__)
  __builtin_cpu_init();
  const bool ssse3 = __builtin_cpu_supports("ssse3");
  const bool sse4 = ssse3 && __builtin_cpu_supports("sse4.1") && __builtin_cpu_supports("sse4.2") &&
                    __builtin_cpu_supports("pclmul") && __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool avx3 = avx2 && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
                    __builtin_cpu_supports("avx512cd");
  return (target == HWY_SSSE3 && ssse3) || (target == HWY_SSE4 && sse4) ||
         (target == HWY_AVX2 && avx2) || (target == HWY_AVX3 && avx3);
#else
  return target == HWY_STATIC_TARGET;
#endif
}

struct Variant {
  std::size_t index = 0;
  std::string name;
};

std::vector<Variant> find_usable_variants() {
  // In the order of HOMING_VARIANTS. Each target is one bit, and the better ones are the lower.
  constexpr std::array<std::int64_t, 4> kOptional{HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_SSSE3};
  std::vector<Variant> usable;
  for (std::size_t index = 0; const std::int64_t target : kOptional) {
    if (HOMING_VARIANTS(dispatched_target)[index] != nullptr && target < HWY_STATIC_TARGET &&
        can_run(target)) {
      usable.push_back({index, name_of_target(target)});
    }
    ++index;
  }
  usable.push_back({kOptional.size(), name_of_target(HWY_STATIC_TARGET)});
  return usable;
}

const std::vector<Variant>& usable_variants() {
  static const std::vector<Variant> variants = find_usable_variants();
  return variants;
}

std::atomic<std::size_t>& chosen_index() {
  static std::atomic<std::size_t> index = usable_variants().front().index;
  return index;
}

bool switch_target(std::string_view name) {
  const auto found = std::ranges::find(usable_variants(), lower_case(name), &Variant::name);
  if (found == usable_variants().end()) {
    return false;
  }
  chosen_index() = found->index;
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

std::size_t chosen_variant() {
  return chosen_index().load(std::memory_order_relaxed);
}

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names(usable_variants().size());
  std::ranges::transform(usable_variants(), names.begin(), &Variant::name);
  return names;
}

std::string instruction_set() {
  apply_simd_environment();
  return name_of_target(HOMING_DISPATCH(dispatched_target)());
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
