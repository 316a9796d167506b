#include "client/replica/shot_book.hpp"

#include <algorithm>

namespace homing {

ShotId ShotBook::next_id() const {
  const bool is_full = fired_ >= answered_ + kMaxUnanswered || unreceived_.size() >= kMaxUnanswered;
  return is_full ? ShotId::none : ShotId{fired_ + 1};
}

void ShotBook::add(const fb::Shot& shot) {
  fired_++;
  unreceived_.push_back(shot);
}

void ShotBook::on_received(ShotId newest) {
  while (!unreceived_.empty() && ShotId{unreceived_.front().id()} <= newest) {
    unreceived_.pop_front();
  }
}

void ShotBook::add_news(const ShotNews& news) {
  if (news.kind != ShotNews::Kind::ended) {
    answered_++;
    on_received(news.shot);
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

// When not all fit, the oldest share the places with those never sent. Repeating only the oldest
// would hold new shots back for a round trip, although the old ones have most likely arrived.
void ShotBook::choose(std::size_t most, std::vector<fb::Shot>& shots) {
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
