#include "bots/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace homing::bots {
namespace {

int declared_bots(const Scenario& scenario) {
  if (!scenario.stages.empty()) {
    return std::ranges::max(scenario.stages, {}, &Stage::target).target;
  }
  return std::accumulate(scenario.groups.begin(), scenario.groups.end(), 0,
                         [](int sum, const Group& group) { return sum + group.count; });
}

std::vector<Stage> plan_stages(const Scenario& scenario, const Overrides& overrides, int bots) {
  if (scenario.stages.empty() || overrides.client.duration_seconds) {
    return {{0, bots}, {overrides.client.duration_seconds.value_or(scenario.seconds), bots}};
  }
  const double scale = static_cast<double>(bots) / declared_bots(scenario);
  std::vector<Stage> stages = scenario.stages;
  for (Stage& stage : stages) {
    stage.target = static_cast<int>(std::lround(stage.target * scale));
  }
  return stages;
}

/// Each seat goes to the group that is furthest below its share, as in Sainte-Laguë's method.
std::vector<std::size_t> groups_of_seats(const std::vector<Group>& groups, int bots) {
  std::vector<int> seated(groups.size());
  const auto claim = [&](std::size_t group) { return groups[group].count / (seated[group] + 0.5); };

  std::vector<std::size_t> order(static_cast<std::size_t>(bots));
  for (std::size_t& best : order) {
    for (std::size_t group = 1; group < groups.size(); ++group) {
      best = claim(group) > claim(best) ? group : best;
    }
    ++seated[best];
  }
  return order;
}

Seat make_seat(const Group& group, const Overrides& overrides, std::size_t number,
               std::size_t turn_for_room) {
  const ClientFlags& flags = overrides.client;
  Seat seat{with_flags(group.options, flags), flags.spectate ? std::nullopt : group.behaviour};
  seat.websocket = flags.transport ? flags.websocket : group.websocket;
  ClientOptions& options = seat.options;
  options.name = flags.name.value_or(group.name) + "-" + std::to_string(number);
  options.predict = false;

  const auto rooms =
      static_cast<std::size_t>(overrides.rooms.value_or(flags.room ? 1 : group.rooms));
  if (rooms > 1) {
    options.room = (options.room.empty() ? "room" : options.room) + "-" +
                   std::to_string(turn_for_room % rooms + 1);
  }
  return seat;
}

std::vector<Seat> plan_seats(const Scenario& scenario, const Overrides& overrides, int bots) {
  const std::vector<std::size_t> order = groups_of_seats(scenario.groups, bots);

  // Each group goes round the rooms from where the one before it ends, so all fill evenly.
  std::vector<std::size_t> turns_for_room(scenario.groups.size());
  for (std::size_t group = 1; group < turns_for_room.size(); ++group) {
    turns_for_room[group] = turns_for_room[group - 1] + std::ranges::count(order, group - 1);
  }

  std::vector<Seat> seats;
  seats.reserve(order.size());
  for (const std::size_t group : order) {
    seats.push_back(
        make_seat(scenario.groups[group], overrides, seats.size() + 1, turns_for_room[group]++));
  }
  return seats;
}

}  // namespace

Plan make_plan(const Scenario& scenario, const Overrides& overrides) {
  const int bots = overrides.bots.value_or(declared_bots(scenario));
  Plan plan{.name = scenario.name,
            .seed = overrides.seed.value_or(scenario.seed),
            .seats = plan_seats(scenario, overrides, bots),
            .stages = plan_stages(scenario, overrides, bots),
            .thresholds = scenario.thresholds};

  // With one seed for all, every bot would lose the same packets.
  Dice dice(plan.seed);
  for (Seat& seat : plan.seats) {
    seat.options.net.seed += dice.below(std::uint64_t{1} << 48U);
  }

  for (const Threshold& flag : overrides.thresholds) {
    std::erase_if(plan.thresholds, [&](const Threshold& own) { return own.key == flag.key; });
  }
  std::ranges::copy(overrides.thresholds, std::back_inserter(plan.thresholds));
  return plan;
}

std::int64_t bots_requested(const Plan& plan) {
  std::int64_t requested = 0;
  int before = 0;
  for (const Stage& stage : plan.stages) {
    requested += std::max(stage.target - before, 0);
    before = stage.target;
  }
  return requested;
}

}  // namespace homing::bots
