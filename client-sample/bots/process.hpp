#pragma once

// What the load tester asks of the operating system.

#include <atomic>
#include <cstddef>
#include <string>

namespace homing::bots {

/// From now on SIGINT and SIGTERM only raise the returned count.
const std::atomic<int>& count_interrupts();

/// Raises the soft limit on open files. Throws std::runtime_error if the hard one is too low.
void reserve_descriptors(std::size_t bots);

bool logs_to_terminal();

/// Finds out before a long run that its report could not be saved, and changes nothing. Throws
/// std::invalid_argument.
void check_writable(const std::string& path);

/// Throws std::runtime_error.
void write_file(const std::string& path, const std::string& text);

}  // namespace homing::bots
