#include "bots/crowd.hpp"

#include <algorithm>

namespace homing::bots {
namespace {

using namespace std::chrono_literals;

/// A bot has a turn at least this often, to steer.
constexpr Duration kBeat = 100ms;

/// A handshake costs each end most of a millisecond. These keep joining from starving the bots that
/// already play, and keep below the server's limit on pending handshakes.
constexpr Duration kJoinInterval = 2ms;
constexpr int kMaxJoining = 32;

}  // namespace

Crowd::Crowd(const Plan& plan, Interpreter& interpreter, Meter& meter)
    : plan_(plan), interpreter_(interpreter), meter_(meter) {}

void Crowd::resize(int target, Time now) {
  // Joins that a slow step held up are made good, or a busy crowd would never fill.
  next_join_ = started_ == 0 ? now : std::max(next_join_, now - kMaxJoining * kJoinInterval);
  while (size() < target && now >= next_join_ && meter_.joining() < kMaxJoining) {
    seat_one(now);
    next_join_ += kJoinInterval;
  }
  while (size() > target) {
    seated_.back()->behaviour.reset();
    seated_.back()->retiring = true;
    seated_.pop_back();
  }
}

void Crowd::seat_one(Time now) {
  const Seat& seat = plan_.seats[seated_.size()];
  Member& member =
      members_.emplace_back(seat, Dice(plan_.seed, ++started_), network_, levels_, meter_);
  seated_.push_back(&member);
  if (seat.behaviour) {
    member.behaviour.emplace(interpreter_, *seat.behaviour, member.bot, size(), seat.options.name);
  }
  turns_.push({now + kBeat, std::prev(members_.end())});
}

void Crowd::run(Duration wait) {
  if (!turns_.empty()) {
    wait = std::min(wait, turns_.top().due - Time::clock::now());
  }
  network_.poll(std::chrono::ceil<std::chrono::microseconds>(wait));

  // The count is bounded so that sockets are served even while the scripts are behind.
  Time now = Time::clock::now();
  for (std::size_t left = turns_.size(); left > 0 && turns_.top().due <= now; --left) {
    const Turn turn = turns_.top();
    turns_.pop();
    take(turn, now);
    now = Time::clock::now();
  }
}

void Crowd::take(const Turn& turn, Time now) {
  Member& member = *turn.member;
  // Indexing a level that has just come stalls the thread, but spoils nothing of a bot that waited.
  const Time due = member.was_downloading ? now : turn.due;
  meter_.latencies().generator_lag.record(now - due);
  if (member.retiring && member.bot.is_settled(now)) {
    member.bot.finish(now);
    members_.erase(turn.member);
    return;
  }

  Time next = due + kBeat;
  if (member.behaviour && member.bot.is_playing()) {
    if (!member.was_playing) {
      member.behaviour->skip_to(now);
    }
    if (member.behaviour->next_turn() <= now) {
      member.behaviour->take_turn();
    }
    next = member.bot.is_playing() ? std::min(next, member.behaviour->next_turn()) : next;
  }
  member.was_playing = member.bot.is_playing();
  member.was_downloading = member.bot.is_downloading();
  member.bot.tend(now);
  turns_.push({next, turn.member});
}

void Crowd::stop_scripts() {
  for (Member& member : members_) {
    member.behaviour.reset();
  }
}

void Crowd::finish(Time now) {
  for (Member& member : members_) {
    member.bot.finish(now);
  }
}

bool Crowd::is_settled(Time now) const {
  return std::ranges::all_of(members_, [&](const Member& m) { return m.bot.is_settled(now); });
}

bool Crowd::is_gone() const {
  return !seated_.empty() &&
         std::ranges::all_of(seated_, [](const Member* member) { return member->bot.is_gone(); });
}

}  // namespace homing::bots
