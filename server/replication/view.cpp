#include "replication/view.hpp"

#include <glm/geometric.hpp>

namespace homing {
namespace {

/// Launches may not spend this share of an allowance while missiles in flight await their turn.
constexpr double kNewcomersShare = 1.0 / 8;

/// A view takes in this many ships in an interval, however short its allowance is.
constexpr std::size_t kLeastNewShips = 4;

/// How far what cannot wait for the next choice may take a view past its capacity.
std::size_t slack_of(const Capacity& capacity) {
  return capacity.missiles / 8 + 2;
}

/// Those aimed at the client, then its own, and then those within its radius by their distance.
void rank_salvos(const IntervalLog& log, const Viewpoint& viewpoint,
                 std::vector<std::pair<float, std::uint32_t>>& ranked) {
  ranked.clear();
  for (std::uint32_t number = 0; number < log.salvos().size(); number++) {
    const BlockLaunch& launch = log.block().launches[log.salvos()[number].first];
    if (launch.target == viewpoint.slot && launch.target != Slot::none) {
      ranked.emplace_back(-2.0F, number);
    } else if (launch.owner == viewpoint.ship && launch.owner != ShipId::none) {
      ranked.emplace_back(-1.0F, number);
    } else if (const float distance = viewpoint.distance_to(launch.origin);
               distance <= viewpoint.radius) {
      ranked.emplace_back(distance, number);
    }
  }
  std::ranges::sort(ranked);
}

}  // namespace

void View::reset() {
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
  block.sweep = log.block().sweep;
  evictions_.for_each([&](MissileId id) { block.evictions.push_back(id); });
  evictions_.clear();

  // A launch that is missed costs a full state later, so new ships are paid for after launches.
  const double for_ships = take_near_ships(log, viewpoint, capacity, allowance, scratch);
  take_launches(log, viewpoint, capacity, allowance, scratch);
  allowance.bytes -= for_ships;
  take_children(log, capacity, block);
  find_strays(log, block);
  follow_missiles(log, scratch.news);
  take_newcomers(arena, capacity, allowance, block);
  mend_pursuits(arena, allowance.per_full_state, block);
  cut_tracks(log, scratch.news.picks);
}

bool View::follow_whole_block(const IntervalLog& log, ViewScratch& scratch) {
  const bool has_every_track =
      ships_sent_.size() + log.started_tracks().size() == log.all_tracks().size();
  const bool has_own_news = evictions_.size() > 0 || next_newcomer_ < choice_.newcomers.size();
  if (!has_every_track || has_own_news || !log.pursuits().empty() || !log.block().splits.empty()) {
    return false;
  }
  for (const LaunchPick salvo : log.salvos()) {
    missiles_.insert(log.block().launches[salvo.first].id, salvo.count);
  }
  missiles_.subtract(log.ended_missiles(), scratch.news.ended);
  ships_ = log.lasting_tracks();
  ships_sent_ = ships_;
  return true;
}

/// Returns the bytes that they cost.
double View::take_near_ships(const IntervalLog& log, const Viewpoint& viewpoint,
                             const Capacity& capacity, const Allowance& allowance,
                             ViewScratch& scratch) {
  ships_.insert(viewpoint.slot);
  const SlotSet& offered =
      std::exchange(looks_for_ships_, false) ? log.all_tracks() : log.started_tracks();
  const std::size_t limit = capacity.ships_before_missiles();
  if (ships_.size() >= limit) {
    return 0;
  }

  auto& near = scratch.ranked;
  near.clear();
  for (std::size_t word = 0; word < offered.word_count(); word++) {
    for (auto bits = offered.word(word) & ~ships_.word(word); bits != 0; bits &= bits - 1) {
      const Slot slot = SlotSet::slot_at(word, std::countr_zero(bits));
      const float distance = viewpoint.distance_to(log.run_in(slot)->before.point);
      if (distance <= viewpoint.radius) {
        near.emplace_back(distance, index_of(slot));
      }
    }
  }

  const std::size_t affordable = how_many(allowance.bytes, allowance.per_ship, kLeastNewShips);
  const std::size_t taken = std::min({near.size(), limit - ships_.size(), affordable});
  std::ranges::nth_element(near, near.begin() + static_cast<std::ptrdiff_t>(taken));
  for (const auto& [distance, slot] : std::span(near).first(taken)) {
    ships_.insert(static_cast<Slot>(slot));
  }
  looks_for_ships_ = taken < near.size() && taken == affordable;
  return static_cast<double>(taken) * allowance.per_ship;
}

void View::take_launches(const IntervalLog& log, const Viewpoint& viewpoint,
                         const Capacity& capacity, Allowance& allowance, ViewScratch& scratch) {
  const std::vector<BlockLaunch>& launches = log.block().launches;
  rank_salvos(log, viewpoint, scratch.ranked);

  const double reserve =
      next_newcomer_ < choice_.newcomers.size() ? allowance.bytes * kNewcomersShare : 0;
  allowance.bytes -= reserve;

  std::vector<LaunchPick>& picks = scratch.news.picks.launches;
  picks.clear();
  std::size_t held = missiles_.size();
  for (const auto& [rank, number] : scratch.ranked) {
    // What concerns the client goes past its allowance and capacity by a little, so that it need
    // not wait for the next choice. The allowances that follow pay for it.
    const bool is_urgent = rank < 0;
    const double credit = is_urgent ? 2 * (allowance.per_salvo + allowance.per_launch) : 0;
    const std::size_t most = capacity.missiles + (is_urgent ? slack_of(capacity) : 0);

    LaunchPick pick = log.salvos()[number];
    pick.count = static_cast<std::uint32_t>(std::min<std::size_t>(
        {pick.count, most - std::min(held, most),
         how_many(allowance.bytes + credit - allowance.per_salvo, allowance.per_launch, 0)}));
    if (pick.count == 0) {
      break;
    }
    if (ships_.insert(launches[pick.first].target, capacity.ships)) {
      allowance.bytes -= allowance.per_salvo + pick.count * allowance.per_launch;
      held += pick.count;
      picks.push_back(pick);
    }
  }
  allowance.bytes += reserve;

  std::ranges::sort(picks, {}, &LaunchPick::first);
  for (const LaunchPick pick : picks) {
    missiles_.insert(launches[pick.first].id, pick.count);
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

void View::cut_tracks(const IntervalLog& log, BlockPicks& picks) {
  for (LaunchPick& pick : picks.launches) {
    pick.has_owner = ships_.contains(log.block().launches[pick.first].owner_slot);
  }

  picks.runs.clear();
  for (std::size_t word = 0; word < log.all_tracks().word_count(); word++) {
    const std::uint64_t wanted = ships_.word(word) & log.all_tracks().word(word);
    const std::uint64_t sent = ships_sent_.word(word) & log.all_tracks().word(word);
    const std::uint64_t as_it_is = wanted & (sent | log.started_tracks().word(word));

    for (std::uint64_t left = wanted | sent; left != 0;) {
      const int bit = std::countr_zero(left);
      const int in_a_row = std::countr_one(as_it_is >> bit);
      const int count = std::max(in_a_row, 1);
      const RunPick::Form other = (wanted >> bit & 1U) != 0 ? RunPick::starts : RunPick::stops;
      picks.runs.push_back({SlotSet::slot_at(word, bit), in_a_row > 0 ? RunPick::as_it_is : other,
                            static_cast<std::uint8_t>(count)});
      left &= ~std::uint64_t{1} << (bit + count - 1);
    }
    ships_.set_word(word, wanted & log.lasting_tracks().word(word));
  }
  ships_sent_ = ships_;
}

bool View::has_everything(const Arena& arena, const IntervalLog& log) const {
  return missiles_.size() == arena.missiles().size() &&
         ships_sent_.size() == log.lasting_tracks().size();
}

}  // namespace homing
