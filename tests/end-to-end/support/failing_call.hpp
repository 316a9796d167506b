#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace homing::test {

/// Makes a system call fail with `error`, as a sandbox would, in this thread and in the threads and
/// programs that it starts. With `first_argument`, only where that is its first argument.
inline bool make_call_fail(std::uint32_t call, std::uint32_t error,
                           std::optional<std::uint32_t> first_argument = {}) {
  const std::uint8_t if_it_differs = first_argument ? 1 : 0;
  auto filter = std::to_array<sock_filter>({
      {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
      {BPF_JMP | BPF_JEQ | BPF_K, 0, 3, call},
      {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, args)},
      {BPF_JMP | BPF_JEQ | BPF_K, 0, if_it_differs, first_argument.value_or(0)},
      {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | error},
      {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW},
  });
  const sock_fprog rules{filter.size(), filter.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &rules) == 0;
}

}  // namespace homing::test
