#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

#include "homing/ids.hpp"

namespace homing {

struct ReplayOptions {
  std::string file;
  bool print = false;                   ///< A line of JSON for each snapshot tick.
  std::int64_t print_every = 0;         ///< Only ticks that are multiples of it; 0 is all.
  MissileId missile = MissileId::none;  ///< Tell this one's story.
};

/// Re-runs a recording. What was asked for goes to `out`, and the verdict to `log`. Returns the
/// program's exit code: 0 if every checksum matched, 2 if the file cannot be opened, and else 1.
int replay(const ReplayOptions& options, std::ostream& out, std::ostream& log);

/// The same for a file that is already open.
int replay(std::istream& file, const ReplayOptions& options, std::ostream& out, std::ostream& log);

}  // namespace homing
