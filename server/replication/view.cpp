#include "replication/view.hpp"

#include <glm/geometric.hpp>

namespace homing {
namespace {

/// Launches may not spend this share of an allowance while missiles in flight await their turn.
constexpr double kNewcomersShare = 1.0 / 8;

/// How far what cannot wait for the next choice may take a view past its capacity.
std::size_t slack_of(const Capacity& capacity) {
  return capacity.missiles / 8 + 2;
}

}  // namespace

void View::reset() {
  choice_.near_ships.clear();
  choice_.newcomers.clear();
  choice_.looks = 0;
  ships_.clear();
  ships_sent_.clear();
  missiles_.clear();
  evictions_.clear();
}

void View::assume_whole(const Arena& arena, const MissileIndex& index) {
  reset();
  for (const Ship& ship : arena.ships()) {
    ships_sent_.insert(ship.slot);
  }
  ships_ = ships_sent_;
  missiles_ = index.ids();
}

void View::choose(const Arena& arena, const MissileIndex& index, const Viewpoint& viewpoint,
                  const Capacity& capacity, bool rotates, ViewScratch& scratch) {
  interest_.choose(arena, index, viewpoint, capacity, ships_, missiles_, rotates, scratch.choice,
                   choice_);
  missiles_.subtract(choice_.evictions, evictions_);
  ships_ = choice_.ships;
  next_newcomer_ = 0;
}

void View::follow(const Arena& arena, const IntervalLog& log, const Viewpoint& viewpoint,
                  const Capacity& capacity, Allowance allowance, ViewScratch& scratch) {
  Block& block = scratch.news.block;
  block.clear();
  block.anchors = log.block().anchors;
  evictions_.for_each([&](MissileId id) { block.evictions.push_back(id); });
  evictions_.clear();

  take_spawned_ships(log, viewpoint, capacity);
  take_launches(log, viewpoint, capacity, allowance, scratch);
  take_children(log, capacity, block);
  find_strays(log, block);
  follow_missiles(log, scratch.news);
  take_newcomers(arena, capacity, allowance, block);
  mend_pursuits(arena, allowance.per_full_state, block);
  cut_tracks(log, scratch.news);
}

void View::take_spawned_ships(const IntervalLog& log, const Viewpoint& viewpoint,
                              const Capacity& capacity) {
  ships_.insert(viewpoint.slot);
  for (const Slot slot : log.started_tracks()) {
    const glm::vec3 start = to_metres(log.run_in(slot)->before.point);
    if (glm::distance(start, viewpoint.position) <= viewpoint.radius &&
        std::ranges::count(choice_.near_ships, slot) == 0 && ships_.insert(slot, capacity.ships)) {
      choice_.near_ships.push_back(slot);
    }
  }
}

void View::take_launches(const IntervalLog& log, const Viewpoint& viewpoint,
                         const Capacity& capacity, Allowance& allowance, ViewScratch& scratch) {
  const std::vector<BlockLaunch>& all = log.block().launches;
  scratch.is_launch_taken.assign(all.size(), 0);
  std::size_t held = missiles_.size();

  const double reserve =
      next_newcomer_ < choice_.newcomers.size() ? allowance.bytes * kNewcomersShare : 0;
  allowance.bytes -= reserve;

  // What concerns the client goes past its allowance and capacity by a little, so that it need not
  // wait for the next choice. The allowances that follow pay for it.
  const auto take = [&](std::span<const std::uint32_t> launches, bool urgent, bool skip_threats) {
    const std::size_t slack = urgent ? slack_of(capacity) : 0;
    for (const std::uint32_t position : launches) {
      const BlockLaunch& launch = all[position];
      if (allowance.bytes + (urgent ? 2 * allowance.per_launch : 0) < allowance.per_launch ||
          held >= capacity.missiles + slack) {
        return;
      }
      const bool is_threat = launch.target == viewpoint.slot && launch.target != Slot::none;
      if (!(is_threat && skip_threats) && ships_.insert(launch.target, capacity.ships)) {
        allowance.bytes -= allowance.per_launch;
        scratch.is_launch_taken[position] = 1;
        held++;
      }
    }
  };

  take(log.launches_at(viewpoint.slot), true, false);
  take(log.launches_from(viewpoint.slot), true, true);
  for (const Slot owner : choice_.near_ships) {
    if (owner != viewpoint.slot) {
      take(log.launches_from(owner), false, true);
    }
  }
  allowance.bytes += reserve;

  for (std::size_t position = 0; position < all.size(); ++position) {
    if (scratch.is_launch_taken[position] != 0) {
      scratch.news.block.launches.push_back(all[position]);
      missiles_.insert(all[position].id);
    }
  }
}

// A child may split within the interval too. Its id is above its parent's, so its turn comes later.
void View::take_children(const IntervalLog& log, const Capacity& capacity, Block& block) {
  const std::size_t most = capacity.missiles + slack_of(capacity);
  for (BlockSplit split : log.block().splits) {
    if (!has(split.id)) {
      continue;
    }
    const std::size_t others = missiles_.size() - block.splits.size() - 1;
    const std::size_t space = others < most ? most - others : 1;
    split.children = static_cast<int>(std::min<std::size_t>(split.children, space));
    block.splits.push_back(split);

    for (int index = 0; index < split.children; ++index) {
      missiles_.insert(split.first_child + index);
    }
  }
}

// A missile strays if it chases one that the client lacks or that strays, or if its parent strayed.
void View::find_strays(const IntervalLog& log, const Block& block) {
  strays_.clear();
  const auto is_stray = [&](MissileId id) { return std::ranges::binary_search(strays_, id); };
  do {
    new_strays_.clear();
    for (const auto& [chaser, chased] : log.pursuits()) {
      if (has(chaser) && !is_stray(chaser) && (!has(chased) || is_stray(chased))) {
        new_strays_.push_back(chaser);
      }
    }
    for (const BlockSplit& split : block.splits) {
      for (int index = 0; is_stray(split.id) && index < split.children; ++index) {
        if (!is_stray(split.first_child + index)) {
          new_strays_.push_back(split.first_child + index);
        }
      }
    }
    strays_.insert(strays_.end(), new_strays_.begin(), new_strays_.end());
    std::ranges::sort(strays_);
  } while (!new_strays_.empty());
}

// A ship that one of the view's missiles turns on, or hits, enters the view whatever it costs.
void View::follow_missiles(const IntervalLog& log, ViewNews& news) {
  const Block& whole = log.block();
  for (const auto list : {&Block::retargets, &Block::relocks}) {
    for (const BlockRetarget& retarget : whole.*list) {
      if (has(retarget.id)) {
        ships_.insert(retarget.target);
        (news.block.*list).push_back(retarget);
      }
    }
  }

  missiles_.subtract(log.ended_missiles(), news.ended);
  for (const BlockEnd& end : whole.ends) {
    if (news.ended.contains(end.id)) {
      ships_.insert(end.ship);
      news.block.ends.push_back(end);
    }
  }
}

void View::take_newcomers(const Arena& arena, const Capacity& capacity, Allowance allowance,
                          Block& block) {
  savings_ = std::min(savings_, allowance.per_full_state) + std::max(allowance.bytes, 0.0);
  while (next_newcomer_ < choice_.newcomers.size() && savings_ >= allowance.per_full_state) {
    const MissileId id = choice_.newcomers[next_newcomer_++];
    const std::optional<Missile> missile = has(id) ? std::nullopt : arena.missiles().find(id);
    if (missile && ships_.insert(missile->target, capacity.ships)) {
      savings_ -= allowance.per_full_state;
      block.full_states.push_back(*missile);
      missiles_.insert(id);
    }
  }
}

// Strays are sent whole, and so is each missile that the view lacks and one of its own chases. So
// the client is exact again at the end of every block. The allowances that follow pay for it.
void View::mend_pursuits(const Arena& arena, double bytes_each, Block& block) {
  std::vector<Missile>& states = block.full_states;
  const auto send = [&](MissileId id) {
    const std::optional<Missile> missile = arena.missiles().find(id);
    if (missile) {
      ships_.insert(missile->target);
      states.push_back(*missile);
      savings_ -= bytes_each;
    }
    return missile.has_value();
  };

  strays_.erase(std::unique(strays_.begin(), strays_.end()), strays_.end());
  std::ranges::for_each(strays_, send);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way.
  for (std::size_t index = 0; index < states.size(); ++index) {
    const MissileId chased = states[index].target_missile;
    if (chased != MissileId::none && !has(chased) && send(chased)) {
      missiles_.insert(chased);
    }
  }
  std::ranges::sort(states, {}, &Missile::id);
}

void View::cut_tracks(const IntervalLog& log, ViewNews& news) {
  for (BlockLaunch& launch : news.block.launches) {
    if (!ships_.contains(launch.owner_slot)) {
      launch.owner_slot = Slot::none;
    }
  }

  news.runs.clear();
  for_each_in_either(ships_, ships_sent_, [&](Slot slot) {
    const TrackRun* run = log.run_in(slot);
    if (run == nullptr) {
      return;
    }
    if (!ships_.contains(slot)) {
      news.runs.push_back({slot, RunPick::stops});
      ships_sent_.erase(slot);
      return;
    }

    news.runs.push_back({slot, ships_sent_.contains(slot) ? RunPick::continues : RunPick::starts});
    ships_sent_.insert(slot);
    if (run->first_step + run->points < log.shape().steps) {
      ships_.erase(slot);
      ships_sent_.erase(slot);
      std::erase(choice_.near_ships, slot);
    }
  });
}

bool View::has_everything(const Arena& arena, const IntervalLog& log) const {
  return missiles_.size() == arena.missiles().size() &&
         std::ranges::all_of(log.block().runs, [&](const TrackRun& run) {
           return ships_sent_.contains(run.slot) || run.first_step + run.points < log.shape().steps;
         });
}

}  // namespace homing
