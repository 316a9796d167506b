#pragma once

namespace homing {

struct ProcessUsage {
  double cpu_seconds = 0;
  double resident_bytes = 0;
  double open_descriptors = 0;
  double max_descriptors = 0;
  double start_time_seconds = 0;  ///< Since 1970.
};

/// What cannot be read is 0.
ProcessUsage read_process_usage();

}  // namespace homing
