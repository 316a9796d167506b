#include "client/scene/own_ship.hpp"

#include <algorithm>
#include <glm/ext/quaternion_common.hpp>

#include "client/scene/interpolate.hpp"
#include "motion/ship_flight.hpp"
#include "wire/convert.hpp"

namespace homing {
namespace {

constexpr int kHistorySeconds = 4;
constexpr double kCorrectionFadeSeconds = 0.1;

}  // namespace

void OwnShip::fly_to(Tick tick, Stick stick) {
  const std::int64_t kept = kHistorySeconds * tick_rate_;
  if (history_.empty() || tick - last_tick() > kept) {
    const Pose pose = history_.empty() ? Pose{} : history_.back().pose;
    history_.assign(1, {stick, pose});
    first_tick_ = tick;
  }

  while (last_tick() < tick) {
    history_.push_back({stick, flown(history_.back().pose, stick)});
  }
  for (; std::ssize(history_) > kept; first_tick_ = first_tick_ + 1) {
    history_.pop_front();
  }
}

void OwnShip::reconcile(Tick tick, const fb::OwnShip& state, TickTime shown) {
  if (state.life() == 0 || history_.empty() || first_tick_ - tick > kHistorySeconds * tick_rate_) {
    return;
  }
  const Pose drawn = drawn_at(shown).pose;
  const bool is_same_life = std::exchange(life_, state.life()) == state.life();
  spec_ = {.radius = state.radius(), .speed = state.speed(), .turn_rate = state.turn_rate()};

  fly_to(tick, history_.back().stick);
  for (; first_tick_ > tick; first_tick_ = first_tick_ - 1) {
    history_.push_front(history_.front());
  }
  const auto known = history_.begin() + (tick - first_tick_);
  known->pose = {from_wire(state.position()), from_wire(state.rotation())};
  for (auto step = std::next(known); step != history_.end(); ++step) {
    step->pose = flown(std::prev(step)->pose, step->stick);
  }

  const Pose now = at(shown).pose;
  correction_ = is_same_life ? Pose{drawn.position - now.position,
                                    drawn.rotation * glm::conjugate(now.rotation)}
                             : Pose{};
}

ShipView OwnShip::at(TickTime time) const {
  const Pose& from = pose_at(tick_before(time));
  const Pose& to = pose_at(tick_before(time) + 1);
  const glm::vec3 step = to.position - from.position;
  const float share = fraction_of(time);
  return {id_,
          life_,
          {from.position + step * share, blend(from.rotation, to.rotation, share)},
          step * static_cast<float>(tick_rate_)};
}

ShipView OwnShip::drawn_at(TickTime time) const {
  ShipView ship = at(time);
  ship.pose.position += correction_.position;
  ship.pose.rotation = correction_.rotation * ship.pose.rotation;
  return ship;
}

void OwnShip::fade_correction(double seconds) {
  const auto left = static_cast<float>(std::exp(-seconds / kCorrectionFadeSeconds));
  correction_ = {correction_.position * left, blend(Pose{}.rotation, correction_.rotation, left)};
}

Tick OwnShip::sticks_after(Tick received, std::size_t most, std::vector<fb::Stick>& sticks) const {
  const Tick first =
      std::max({received + 1, first_tick_, last_tick() + 1 - static_cast<std::int64_t>(most)});
  sticks.clear();
  for (Tick tick = first; tick <= last_tick(); tick = tick + 1) {
    sticks.push_back(to_wire(history_[tick - first_tick_].stick));
  }
  return first;
}

const Pose& OwnShip::pose_at(Tick tick) const {
  return history_[std::clamp(tick, first_tick_, last_tick()) - first_tick_].pose;
}

Pose OwnShip::flown(const Pose& from, Stick stick) const {
  return is_predicted() ? fly_ship(from, {}, stick, spec_, tick_rate_, obstacles_).pose : from;
}

}  // namespace homing
