#include "bots/play/shot_audit.hpp"

#include <algorithm>

namespace homing::bots {

void ShotAudit::sent(ShotId shot, const std::string& weapon, Time due) {
  // The server chooses the names, and may change them with every restart.
  constexpr std::size_t kMaxWeapons = 256;
  const bool has_space = counts_.weapons.size() < kMaxWeapons || counts_.weapons.contains(weapon);
  open_.push_back({shot, due, &counts_.weapons[has_space ? weapon : "other weapons"]});
  ++open_.back().weapon->sent;
  ++unanswered_;
  ++counts_.sent;
}

std::optional<Duration> ShotAudit::take(const ShotNews& news, Time now) {
  const bool is_end = news.kind == ShotNews::Kind::ended;
  const auto shot = std::ranges::lower_bound(open_, news.shot, {}, &OpenShot::id);
  if (shot == open_.end() || shot->id != news.shot || shot->accepted != is_end) {
    ++counts_.duplicated;
    return std::nullopt;
  }

  if (is_end) {
    ++counts_.ended;
    counts_.hit += news.hits > 0 ? 1 : 0;
    shot->weapon->hit += news.hits > 0 ? 1 : 0;
    shot->weapon->missile_hits += news.hits;
    open_.erase(shot);
    return std::nullopt;
  }

  const Duration latency = now - shot->due;
  --unanswered_;
  if (news.kind == ShotNews::Kind::accepted) {
    ++counts_.accepted;
    ++shot->weapon->accepted;
    shot->weapon->missiles += news.missiles;
    shot->accepted = true;
  } else {
    ++counts_.refused;
    ++counts_.refusals[news.refusal];
    open_.erase(shot);
  }
  return latency;
}

void ShotAudit::withdraw_unanswered() {
  counts_.sent -= unanswered_;
  for (const OpenShot& shot : open_) {
    shot.weapon->sent -= shot.accepted ? 0 : 1;
  }
  abandon();
}

void ShotAudit::abandon() {
  open_.clear();
  unanswered_ = 0;
}

}  // namespace homing::bots
