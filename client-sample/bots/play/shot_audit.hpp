#pragma once

#include <optional>
#include <vector>

#include "bots/results/results.hpp"
#include "homing/client_types.hpp"
#include "world/time.hpp"

namespace homing::bots {

/// Checks one session against the delivery rules: every shot is answered once, and every accepted
/// shot ends once, after its answer.
class ShotAudit {
 public:
  /// `counts` must outlive it.
  explicit ShotAudit(ShotCounts& counts) : counts_(counts) {}

  /// Ids must rise. `due` is when the script meant to fire, which may be well before it could.
  void sent(ShotId shot, const std::string& weapon, Time due);

  /// For a shot's first answer, returns the time since it was due.
  std::optional<Duration> take(const ShotNews& news, Time now);

  /// Stops waiting. What is open stays in the counts as unanswered or never ended.
  void abandon();

  /// The match has ended, so the shots that were on their way count as never sent.
  void withdraw_unanswered();

  [[nodiscard]] bool is_settled() const { return open_.empty(); }
  [[nodiscard]] int unanswered() const { return unanswered_; }

 private:
  struct OpenShot {
    ShotId id;
    Time due;
    WeaponCounts* weapon = nullptr;
    bool accepted = false;
  };

  ShotCounts& counts_;
  std::vector<OpenShot> open_;
  int unanswered_ = 0;
};

}  // namespace homing::bots
