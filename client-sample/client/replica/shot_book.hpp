#pragma once

#include <deque>
#include <vector>

#include "homing/client_types.hpp"
#include "schema/homing_generated.h"

namespace homing {

/// Keeps each shot until the server has it, and each piece of news until the game takes it.
class ShotBook {
 public:
  static constexpr std::size_t kMaxUnanswered = 64;

  /// Past this the oldest news is dropped: the game is not asking for it.
  static constexpr std::size_t kMaxNews = 1 << 16;

  /// None while too many shots await their answers.
  [[nodiscard]] ShotId next_id() const;
  void add(const fb::Shot& shot);

  void on_received(ShotId newest);
  void add_news(const ShotNews& news);
  void take_news(std::vector<ShotNews>& news);

  /// Replaces `shots` with at most `most` to send now, oldest first.
  void choose(std::size_t most, std::vector<fb::Shot>& shots);

 private:
  std::uint64_t fired_ = 0;
  std::uint64_t answered_ = 0;
  std::uint64_t newest_sent_ = 0;
  std::deque<fb::Shot> unreceived_;
  std::deque<ShotNews> news_;
};

}  // namespace homing
