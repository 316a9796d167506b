#include "replication/view.hpp"

#include <glm/geometric.hpp>
#include <iterator>

namespace homing {
namespace {

/// Launches may not spend this share of an allowance while missiles in flight await their turn.
constexpr double kNewcomersShare = 1.0 / 8;

/// How far what cannot wait for the next choice may take a view past its capacity.
std::size_t slack_of(const Capacity& capacity) {
  return capacity.missiles / 8 + 2;
}

/// Calls `visit` for each of `items` whose id is in `ids`, walking the shorter of the two.
template <typename Item, typename Visit>
void for_each_among(std::span<const Item> items, MissileId Item::* id,
                    std::span<const MissileId> ids, Visit visit) {
  if (items.size() <= ids.size()) {
    for (const Item& item : items) {
      if (std::ranges::binary_search(ids, item.*id)) {
        visit(item);
      }
    }
    return;
  }
  for (const MissileId wanted : ids) {
    std::ranges::for_each(std::ranges::equal_range(items, wanted, {}, id), visit);
  }
}

}  // namespace

void View::reset() {
  choice_.near_ships.clear();
  choice_.newcomers.clear();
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
  for (const Missile& missile : index.missiles()) {
    missiles_.push_back(missile.id);
  }
}

void View::choose(const Arena& arena, const MissileIndex& index, const Viewpoint& viewpoint,
                  const Capacity& capacity, bool rotates) {
  interest_.choose(arena, index, viewpoint, capacity, ships_, missiles_, rotates, choice_);
  std::ranges::set_difference(missiles_, choice_.kept, std::back_inserter(evictions_));
  missiles_ = choice_.kept;
  ships_ = choice_.ships;
  next_newcomer_ = 0;
}

void View::follow(const Arena& arena, const IntervalLog& log, const Viewpoint& viewpoint,
                  const Capacity& capacity, Allowance allowance, ViewNews& news) {
  Block& block = news.block;
  block.clear();
  block.anchors = log.block().anchors;
  block.evictions = evictions_;
  evictions_.clear();

  take_spawned_ships(log, viewpoint, capacity);
  take_launches(log, viewpoint, capacity, allowance, block);
  take_children(log, capacity, block);
  find_strays(log, block);
  follow_missiles(log, news);
  take_newcomers(arena, capacity, allowance, block);
  mend_pursuits(arena, allowance.per_full_state, block);
  cut_tracks(log, block);
}

void View::take_spawned_ships(const IntervalLog& log, const Viewpoint& viewpoint,
                              const Capacity& capacity) {
  ships_.insert(viewpoint.slot);
  for (const TrackRun& run : log.block().runs) {
    if (run.starts && std::ranges::count(choice_.near_ships, run.slot) == 0 &&
        glm::distance(to_metres(run.before.point), viewpoint.position) <= viewpoint.radius &&
        ships_.insert(run.slot, capacity.ships)) {
      choice_.near_ships.push_back(run.slot);
    }
  }
}

void View::take_launches(const IntervalLog& log, const Viewpoint& viewpoint,
                         const Capacity& capacity, Allowance& allowance, Block& block) {
  const double reserve =
      next_newcomer_ < choice_.newcomers.size() ? allowance.bytes * kNewcomersShare : 0;
  allowance.bytes -= reserve;

  // What concerns the client goes past its allowance and capacity by a little, so that it need not
  // wait for the next choice. The allowances that follow pay for it.
  const auto take = [&](std::span<const std::uint32_t> launches, bool urgent, bool skip_threats) {
    const std::size_t slack = urgent ? slack_of(capacity) : 0;
    for (const std::uint32_t position : launches) {
      const BlockLaunch& launch = log.block().launches[position];
      if (allowance.bytes + (urgent ? 2 * allowance.per_launch : 0) < allowance.per_launch ||
          missiles_.size() + block.launches.size() >= capacity.missiles + slack) {
        return;
      }
      const bool is_threat = launch.target == viewpoint.slot && launch.target != Slot::none;
      if (!(is_threat && skip_threats) && ships_.insert(launch.target, capacity.ships)) {
        allowance.bytes -= allowance.per_launch;
        block.launches.push_back(launch);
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

  std::ranges::sort(block.launches, {}, &BlockLaunch::id);
  for (const BlockLaunch& launch : block.launches) {
    missiles_.push_back(launch.id);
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

    auto child = missiles_.insert(std::ranges::lower_bound(missiles_, split.first_child),
                                  split.children, MissileId::none);
    for (int index = 0; index < split.children; ++index) {
      *child++ = split.first_child + index;
    }
  }
}

// A missile strays if it chases one that the client lacks or that strays, or if its parent strayed.
void View::find_strays(const IntervalLog& log, const Block& block) {
  strays_.clear();
  const auto is_stray = [&](MissileId id) { return std::ranges::binary_search(strays_, id); };
  do {
    scratch_.clear();
    for (const auto& [chaser, chased] : log.pursuits()) {
      if (has(chaser) && !is_stray(chaser) && (!has(chased) || is_stray(chased))) {
        scratch_.push_back(chaser);
      }
    }
    for (const BlockSplit& split : block.splits) {
      for (int index = 0; is_stray(split.id) && index < split.children; ++index) {
        if (!is_stray(split.first_child + index)) {
          scratch_.push_back(split.first_child + index);
        }
      }
    }
    strays_.insert(strays_.end(), scratch_.begin(), scratch_.end());
    std::ranges::sort(strays_);
  } while (!scratch_.empty());
}

// A ship that one of the view's missiles turns on, or hits, enters the view whatever it costs.
void View::follow_missiles(const IntervalLog& log, ViewNews& news) {
  const Block& whole = log.block();
  for (const auto list : {&Block::retargets, &Block::relocks}) {
    for_each_among<BlockRetarget>(whole.*list, &BlockRetarget::id, missiles_,
                                  [&](const BlockRetarget& retarget) {
                                    ships_.insert(retarget.target);
                                    (news.block.*list).push_back(retarget);
                                  });
  }
  for_each_among<BlockEnd>(whole.ends, &BlockEnd::id, missiles_, [&](const BlockEnd& end) {
    ships_.insert(end.ship);
    news.block.ends.push_back(end);
  });

  news.derived_events.clear();
  for_each_among(log.derived_events(), &Event::missile, missiles_,
                 [&](const Event& event) { news.derived_events.push_back(event); });
  news.missile_ends.clear();
  for_each_among(log.missile_ends(), &Event::missile, missiles_,
                 [&](const Event& end) { news.missile_ends.push_back(end); });

  auto ended = news.missile_ends.begin();
  std::erase_if(missiles_, [&](MissileId id) {
    const bool is_next = ended != news.missile_ends.end() && ended->missile == id;
    ended += is_next ? 1 : 0;
    return is_next;
  });
}

void View::take_newcomers(const Arena& arena, const Capacity& capacity, Allowance allowance,
                          Block& block) {
  savings_ = std::min(savings_, allowance.per_full_state) + std::max(allowance.bytes, 0.0);
  while (next_newcomer_ < choice_.newcomers.size() && savings_ >= allowance.per_full_state) {
    const std::optional<Missile> missile =
        arena.missiles().find(choice_.newcomers[next_newcomer_++]);
    if (missile && !has(missile->id) && ships_.insert(missile->target, capacity.ships)) {
      savings_ -= allowance.per_full_state;
      block.full_states.push_back(*missile);
    }
  }
  if (block.full_states.empty()) {
    return;
  }

  std::ranges::sort(block.full_states, {}, &Missile::id);
  scratch_.clear();
  auto known = missiles_.begin();
  for (const Missile& missile : block.full_states) {
    for (; known != missiles_.end() && *known < missile.id; ++known) {
      scratch_.push_back(*known);
    }
    scratch_.push_back(missile.id);
  }
  scratch_.insert(scratch_.end(), known, missiles_.end());
  std::swap(missiles_, scratch_);
}

// Strays are sent whole, and so is each missile that the view lacks and one of its own chases. So
// the client is exact again at the end of every block. The allowances that follow pay for it.
void View::mend_pursuits(const Arena& arena, double bytes_each, Block& block) {
  std::vector<Missile>& states = block.full_states;
  const std::size_t newcomers = states.size();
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
      missiles_.insert(std::ranges::lower_bound(missiles_, chased), chased);
    }
  }
  if (states.size() > newcomers) {
    std::ranges::sort(states, {}, &Missile::id);
  }
}

void View::cut_tracks(const IntervalLog& log, Block& block) {
  for (BlockLaunch& launch : block.launches) {
    if (!ships_.contains(launch.owner_slot)) {
      launch.owner_slot = Slot::none;
    }
  }

  const Block& whole = log.block();
  for (TrackRun run : whole.runs) {
    if (!ships_.contains(run.slot)) {
      // A run without points ends the track for this client.
      if (ships_sent_.contains(run.slot)) {
        block.runs.push_back({.slot = run.slot, .first_acceleration = block.accelerations.size()});
        ships_sent_.erase(run.slot);
      }
      continue;
    }

    const auto accelerations =
        std::span(whole.accelerations).subspan(run.first_acceleration, run.points);
    run.starts = !ships_sent_.contains(run.slot);
    run.first_acceleration = block.accelerations.size();
    block.accelerations.insert(block.accelerations.end(), accelerations.begin(),
                               accelerations.end());
    block.runs.push_back(run);

    ships_sent_.insert(run.slot);
    if (run.first_step + run.points < log.shape().steps) {
      ships_.erase(run.slot);
      ships_sent_.erase(run.slot);
      std::erase(choice_.near_ships, run.slot);
    }
  }
}

bool View::has_everything(const Arena& arena, const IntervalLog& log) const {
  return missiles_.size() == arena.missiles().size() &&
         std::ranges::all_of(log.block().runs, [&](const TrackRun& run) {
           return ships_sent_.contains(run.slot) || run.first_step + run.points < log.shape().steps;
         });
}

}  // namespace homing
