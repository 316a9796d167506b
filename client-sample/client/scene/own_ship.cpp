#include "client/scene/own_ship.hpp"

#include <algorithm>
#include <glm/ext/quaternion_common.hpp>
#include <glm/geometric.hpp>

#include "client/scene/blend.hpp"
#include "wire/convert.hpp"

namespace homing {
namespace {

constexpr int kHistorySeconds = 4;
constexpr double kCorrectionFadeSeconds = 0.1;

}  // namespace

OwnState read_own_state(const fb::OwnShip& ship, const fb::Cockpit* cockpit) {
  OwnState state{ship.life(),
                 {from_wire(ship.position()), from_wire(ship.rotation())},
                 {ship.radius(), ship.speed(), ship.turn_rate()}};
  if (cockpit != nullptr && cockpit->velocity() != nullptr) {
    state.spec = read_ship_fields(cockpit->ship_fields(), state.spec);
    state.momentum = {from_wire(*cockpit->velocity()), static_cast<std::int32_t>(cockpit->boost())};
  }
  const bool is_sound = is_plausible(state.pose) && is_plausible(state.spec) &&
                        is_plausible(state.momentum.velocity) && state.momentum.boost >= 0;
  return is_sound ? state : OwnState{};
}

bool OwnShip::fly_to(Tick tick, Stick stick) {
  const bool is_new = history_.empty() || tick > last_tick();
  const std::int64_t kept = kHistorySeconds * tick_rate_;
  if (history_.empty() || tick - last_tick() > kept) {
    const Pose pose = history_.empty() ? Pose{} : history_.back().pose;
    history_.assign(1, {stick, pose});
    first_tick_ = tick;
  }

  while (last_tick() < tick) {
    history_.push_back(flown(history_.back(), stick));
  }
  for (; std::ssize(history_) > kept; first_tick_ = first_tick_ + 1) {
    history_.pop_front();
  }
  return is_new;
}

void OwnShip::reconcile(Tick tick, const OwnState& state, TickTime shown) {
  if (state.life == 0 || history_.empty() || first_tick_ - tick > kHistorySeconds * tick_rate_) {
    return;
  }
  const Pose drawn = drawn_at(shown).pose;
  const glm::vec3 predicted = at(shown).pose.position;
  const bool is_same_life = std::exchange(life_, state.life) == state.life;
  spec_ = state.spec;

  fly_to(tick, history_.back().stick);
  for (; first_tick_ > tick; first_tick_ = first_tick_ - 1) {
    history_.push_front(history_.front());
  }
  const auto known = history_.begin() + (tick - first_tick_);
  *known = {known->stick, state.pose, state.momentum};
  for (auto step = std::next(known); step != history_.end(); ++step) {
    *step = flown(*std::prev(step), step->stick);
  }

  const Pose now = at(shown).pose;
  last_correction_ = is_same_life ? glm::distance(predicted, now.position) : 0;
  correction_ = is_same_life ? Pose{drawn.position - now.position,
                                    drawn.rotation * glm::conjugate(now.rotation)}
                             : Pose{};
}

void OwnShip::place(const ShipView& ship, TickTime time) {
  const Tick tick = tick_before(time);
  if (life_ != ship.life || tick < first_tick_ || tick - last_tick() > tick_rate_) {
    history_.clear();
  }
  life_ = ship.life;
  is_placed_ = true;

  const bool is_first = history_.empty();
  fly_to(tick, {});
  history_.resize(tick - first_tick_ + 1);
  // The start of this tick was drawn already, but is moved so that at(time) gives `ship` exactly.
  const glm::vec3 behind = ship.velocity * (fraction_of(time) / static_cast<float>(tick_rate_));
  history_.back() = {{}, {ship.pose.position - behind, ship.pose.rotation}, {ship.velocity}};
  if (is_first) {
    history_.push_front(history_.back());
    history_.front().pose.position -= ship.velocity / static_cast<float>(tick_rate_);
    first_tick_ = tick - 1;
  }
  fly_to(tick + 1, {});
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

Tick OwnShip::sticks_after(Tick received, std::size_t most, std::vector<Stick>& sticks) const {
  const Tick first =
      std::max({received + 1, first_tick_, last_tick() + 1 - static_cast<std::int64_t>(most)});
  sticks.clear();
  for (Tick tick = first; tick <= last_tick(); tick = tick + 1) {
    sticks.push_back(history_[tick - first_tick_].stick);
  }
  return first;
}

const Pose& OwnShip::pose_at(Tick tick) const {
  return history_[std::clamp(tick, first_tick_, last_tick()) - first_tick_].pose;
}

OwnShip::Step OwnShip::flown(const Step& from, Stick stick) const {
  if (!is_predicted()) {
    return {stick, from.pose};
  }
  if (is_placed_) {
    const glm::vec3 step = from.momentum.velocity / static_cast<float>(tick_rate_);
    return {stick, {from.pose.position + step, from.pose.rotation}, from.momentum};
  }
  const FlownShip ship = fly_ship(from.pose, from.momentum, stick, spec_, tick_rate_, obstacles_);
  return {stick, ship.pose, ship.momentum};
}

}  // namespace homing
