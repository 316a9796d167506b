#include "client/replica/shot_book.hpp"

#include <algorithm>

namespace homing {

ShotId ShotBook::next_id() const {
  const bool is_full = fired_ >= answered_ + kMaxUnanswered || unreceived_.size() >= kMaxUnanswered;
  return is_full ? ShotId::none : ShotId{fired_ + 1};
}

void ShotBook::add(const fb::Shot& shot, MissileId target_missile) {
  fired_++;
  unreceived_.push_back(shot);
  if (target_missile != MissileId::none) {
    locks_[ShotId{shot.id()}] = target_missile;
  }
  unanswered_[ShotId{shot.id()}] = shot.weapon();
  shots_of_[shot.weapon()]++;
}

void ShotBook::begin_match() {
  shots_of_.fill(0);
  for (const auto& [shot, weapon] : unanswered_) {
    shots_of_[weapon]++;
  }
}

void ShotBook::on_received(ShotId newest) {
  while (!unreceived_.empty() && ShotId{unreceived_.front().id()} <= newest) {
    unreceived_.pop_front();
  }
  locks_.erase(locks_.begin(), locks_.upper_bound(newest));
}

void ShotBook::add_news(const ShotNews& news) {
  if (news.kind != ShotNews::Kind::ended) {
    answered_++;
    on_received(news.shot);
    if (const auto shot = unanswered_.extract(news.shot);
        shot && news.kind == ShotNews::Kind::refused) {
      shots_of_[shot.mapped()]--;
    }
  }
  if (news_.size() == kMaxNews) {
    news_.pop_front();
  }
  news_.push_back(news);
}

void ShotBook::take_news(std::vector<ShotNews>& news) {
  news.assign(news_.begin(), news_.end());
  news_.clear();
}

std::size_t ShotBook::choose(std::size_t bytes, std::vector<fb::Shot>& shots,
                             std::vector<fb::ShotLock>& locks) {
  // One lock's worth also covers the vector's length, offset and padding.
  const std::size_t per_lock = locks_.empty() ? 0 : sizeof(fb::ShotLock);
  const std::size_t per_shot = sizeof(fb::Shot) + per_lock;
  choose_shots((bytes - std::min(bytes, per_lock)) / per_shot, shots);

  locks.clear();
  for (const fb::Shot& shot : shots) {
    if (const auto lock = locks_.find(ShotId{shot.id()}); lock != locks_.end()) {
      locks.emplace_back(shot.id(), static_cast<std::uint64_t>(lock->second));
    }
  }
  return shots.empty() ? 0 : shots.size() * per_shot + per_lock;
}

// When not all fit, the oldest share the places with those never sent. Repeating only the oldest
// would hold new shots back for a round trip, although the old ones have most likely arrived.
void ShotBook::choose_shots(std::size_t most, std::vector<fb::Shot>& shots) {
  const auto unsent = std::ranges::find_if(
      unreceived_, [&](const fb::Shot& shot) { return shot.id() > newest_sent_; });
  const auto places = static_cast<std::ptrdiff_t>(most);
  const std::ptrdiff_t sent_before = unsent - unreceived_.begin();
  const std::ptrdiff_t fresh =
      std::min(unreceived_.end() - unsent, places - std::min(sent_before, places / 2));

  shots.assign(unreceived_.begin(), unreceived_.begin() + std::min(sent_before, places - fresh));
  shots.insert(shots.end(), unsent, unsent + fresh);
  if (fresh > 0) {
    newest_sent_ = shots.back().id();
  }
}

}  // namespace homing
