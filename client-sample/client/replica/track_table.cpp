#include "client/replica/track_table.hpp"

#include <glm/common.hpp>

#include "client/replica/by_id.hpp"

namespace homing {
namespace {

/// The numbers come from the network, and a signed overflow would be undefined.
template <int Length>
void add_wrapping(glm::vec<Length, int>& sum, glm::vec<Length, int> more) {
  using Unsigned = glm::vec<Length, unsigned>;
  sum = glm::vec<Length, int>(Unsigned(sum) + Unsigned(more));
}

}  // namespace

TrackTable::TrackTable(Tick tick, const Block& next) : tick_(tick) {
  for (const TrackRun& run : next.runs) {
    tracks_.resize(index_of(run.slot) + 1);
    tracks_.back().state = run.starts ? TrackState{} : run.before;
  }
}

void TrackTable::step(const Block& block, int step, std::vector<Slot>& ended) {
  tick_ = tick_ + 1;
  if (step == 0) {
    begin_block(block, ended);
  }

  for (const TrackRun& run : block.runs) {
    Track& track = tracks_[index_of(run.slot)];
    TrackState& state = track.state;
    const int point = step - run.first_step;
    if (point == 0) {
      // A reader that began in a sweep of anchors gets some tracks only now.
      state = run.starts || !track.is_live() ? run.before : state;
      track.step_before_block = state.step;
      track.is_predicted = run.is_predicted;
      if (run.is_predicted) {
        add_wrapping(state.turn, predict_turn_change(state.attitude, state.turn));
      }
      add_wrapping(state.turn, run.turn_change);
      add_wrapping(state.attitude, state.turn);
    }

    if (!track.is_live() || point < 0) {
      continue;
    }
    if (point < run.points) {
      TrackPoint acceleration = run.is_predicted ? state.filter.predict() : TrackPoint(0);
      add_wrapping(acceleration, block.accelerations[run.first_acceleration + point]);
      state.filter.update(acceleration);
      add_wrapping(state.step, acceleration);
      add_wrapping(state.point, state.step);
      track.share_of_turn = static_cast<float>(point + 1) / static_cast<float>(run.points);
    } else {
      state.ship = ShipId::none;
      ended.push_back(run.slot);
    }
  }
}

void TrackTable::begin_block(const Block& block, std::vector<Slot>& ended) {
  if (block.restarts) {
    tracks_.clear();
  }
  if (!block.runs.empty()) {
    tracks_.resize(std::max(tracks_.size(), index_of(block.runs.back().slot) + 1));
  }

  auto run = block.runs.begin();
  for (std::size_t slot = 0; slot < tracks_.size(); slot++) {
    const bool has_run = run != block.runs.end() && index_of(run->slot) == slot;
    const bool continues = has_run && !run->starts;
    run += has_run ? 1 : 0;

    if (!continues && tracks_[slot].is_live()) {
      tracks_[slot].state.ship = ShipId::none;
      ended.push_back(static_cast<Slot>(slot));
    }
  }
}

void TrackTable::guess(int steps, const Block* after, Block& guessed) const {
  guessed.clear();
  for (std::size_t slot = 0; slot < tracks_.size(); slot++) {
    const Track& track = tracks_[slot];
    if (!track.is_live()) {
      continue;
    }

    guessed.runs.push_back({.slot = static_cast<Slot>(slot),
                            .points = steps,
                            .first_acceleration = guessed.accelerations.size(),
                            .is_predicted = track.is_predicted});
    if (track.is_predicted) {
      guessed.accelerations.insert(guessed.accelerations.end(), steps, TrackPoint(0));
      continue;
    }

    glm::vec3 acceleration = glm::vec3(track.state.step) - glm::vec3(track.step_before_block);
    if (after != nullptr) {
      const auto run =
          std::ranges::lower_bound(after->runs, static_cast<Slot>(slot), {}, &TrackRun::slot);
      if (run != after->runs.end() && index_of(run->slot) == slot && run->points == steps &&
          !run->is_predicted) {
        for (int i = 0; i < steps; i++) {
          acceleration += glm::vec3(after->accelerations[run->first_acceleration + i]);
        }
        acceleration /= 2;
      }
    }

    const auto gained_by = [&](int step) {
      return to_track(acceleration *
                      (static_cast<float>(step) / static_cast<float>(steps) / kTrackUnitsPerMetre));
    };
    for (int step = 0; step < steps; step++) {
      guessed.accelerations.push_back(gained_by(step + 1) - gained_by(step));
    }
  }
}

const TrackState* TrackTable::find(Slot slot) const {
  const bool exists = index_of(slot) < tracks_.size() && tracks_[index_of(slot)].is_live();
  return exists ? &tracks_[index_of(slot)].state : nullptr;
}

ShipId TrackTable::ship_in(Slot slot) const {
  return index_of(slot) < tracks_.size() ? tracks_[index_of(slot)].state.ship : ShipId::none;
}

void TrackTable::fill(Targets& targets, int tick_rate) const {
  for (std::size_t slot = 0; slot < tracks_.size(); slot++) {
    if (const Track& track = tracks_[slot]; track.is_live()) {
      targets.set(static_cast<Slot>(slot), to_metres(track.state.point),
                  to_velocity(track.state.step, tick_rate));
    }
  }
}

void TrackTable::list(int tick_rate, std::vector<ShipView>& ships) const {
  ships.clear();
  for (const Track& track : tracks_) {
    if (!track.is_live()) {
      continue;
    }
    const TrackState& state = track.state;
    Attitude attitude = state.attitude;
    add_wrapping(attitude, Attitude(glm::vec4(state.turn) * (track.share_of_turn - 1)));
    ships.push_back({state.ship,
                     state.life,
                     {to_metres(state.point), to_rotation(attitude)},
                     to_velocity(state.step, tick_rate)});
  }
  sort_by_id(ships);
}

void TrackTable::list_by_slot(std::vector<ShipId>& ships) const {
  ships.clear();
  for (const Track& track : tracks_) {
    ships.push_back(track.state.ship);
  }
}

}  // namespace homing
