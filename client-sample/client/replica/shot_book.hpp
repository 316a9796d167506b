#pragma once

#include <array>
#include <deque>
#include <limits>
#include <map>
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
  void add(const fb::Shot& shot, MissileId target_missile);

  /// The weapon's shots of this match that were accepted or may yet be. The server takes the
  /// weapon's muzzles in turn by the same count.
  [[nodiscard]] std::uint64_t shots_of(WeaponIndex weapon) const { return shots_of_[weapon]; }
  void begin_match();

  void on_received(ShotId newest);
  void add_news(const ShotNews& news);
  void take_news(std::vector<ShotNews>& news);

  /// Replaces `shots`, oldest first, and their `locks` with what to send now in at most `bytes`.
  /// Returns how many they take.
  std::size_t choose(std::size_t bytes, std::vector<fb::Shot>& shots,
                     std::vector<fb::ShotLock>& locks);

 private:
  void choose_shots(std::size_t most, std::vector<fb::Shot>& shots);

  std::uint64_t fired_ = 0;
  std::uint64_t answered_ = 0;
  std::uint64_t newest_sent_ = 0;
  std::deque<fb::Shot> unreceived_;
  std::map<ShotId, MissileId> locks_;  ///< Of those that are locked on a missile.
  std::map<ShotId, WeaponIndex> unanswered_;
  std::array<std::uint64_t, std::numeric_limits<WeaponIndex>::max() + 1> shots_of_{};
  std::deque<ShotNews> news_;
};

}  // namespace homing
