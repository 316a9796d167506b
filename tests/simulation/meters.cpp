#include "simulation/meters.hpp"

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>

#include "client/replica/by_id.hpp"
#include "client/replica/dead_reckoning.hpp"

namespace homing::sim {
namespace {

/// Long enough for the worst delay of any test.
constexpr double kTruthSeconds = 1.5;

void keep_truth(Simulation& simulation) {
  simulation.truth().keep(
      static_cast<std::size_t>(kTruthSeconds * simulation.settings().game.room.tick_rate));
}

bool same_bits(const Pose& a, const Pose& b) {
  using Bits = std::array<std::uint32_t, 7>;
  return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

template <typename View, typename Same>
std::string first_difference(const char* kind, const std::vector<View>& client,
                             const std::vector<View>& server, Same same) {
  std::string found;
  merge_by_id(client, server, [&](const View* ours, const View* theirs) {
    const bool agree =
        ours && theirs && same_bits(ours->pose, theirs->pose) && same(*ours, *theirs);
    if (!agree && found.empty()) {
      found = kind + std::to_string(static_cast<std::uint64_t>((ours ? ours : theirs)->id)) +
              (!ours     ? " is missing"
               : !theirs ? " is left over"
                         : " differs");
    }
  });
  return found;
}

}  // namespace

std::string difference(const World& client, const World& server) {
  const std::string ships = first_difference(
      "ship ", client.ships, server.ships,
      [](const auto& a, const auto& b) { return a.life == b.life && a.velocity == b.velocity; });
  return !ships.empty()
             ? ships
             : first_difference(
                   "missile ", client.missiles, server.missiles, [](const auto& a, const auto& b) {
                     return a.owner == b.owner && a.target == b.target && a.speed == b.speed &&
                            a.weapon == b.weapon && a.launched == b.launched &&
                            a.target_missile == b.target_missile && a.ancestor == b.ancestor;
                   });
}

ExactnessMeter::ExactnessMeter(Simulation& simulation, Player& player) {
  keep_truth(simulation);
  player.core.on_snapshot([this, &simulation](const World& world) {
    events.insert(events.end(), world.events.begin(), world.events.end());
    const World* truth = simulation.truth().at(world.tick);
    if (truth == nullptr) {
      return;
    }
    const std::string found = difference(world, *truth);
    snapshots++;
    missiles += truth->missiles.size();
    exact_snapshots += found.empty() ? 1 : 0;
    exact_in_a_row = found.empty() ? exact_in_a_row + 1 : 0;
    if (!found.empty()) {
      last_difference = "tick " + std::to_string(count(world.tick)) + ": " + found;
    }
  });
}

ErrorMeter::ErrorMeter(Simulation& simulation, Player& player) {
  keep_truth(simulation);
  player.on_frame.emplace_back([this, &simulation](const World& drawn) {
    const World* before = simulation.truth().at(drawn.tick);
    const World* after = simulation.truth().at(drawn.tick + 1);
    if (before != nullptr && after != nullptr) {
      measure(drawn, *before, *after, simulation.now());
    }
  });
}

void ErrorMeter::measure(const World& drawn, const World& before, const World& after, Time now) {
  std::map<MissileId, Time> mismatched;
  auto next = after.missiles.begin();
  merge_by_id(
      drawn.missiles, before.missiles, [&](const MissileView* ours, const MissileView* truth) {
        missiles_++;
        if (ours == nullptr || truth == nullptr) {
          const MissileId id = (ours != nullptr ? ours : truth)->id;
          const Time since = mismatched_since_.try_emplace(id, now).first->second;
          mismatched.emplace_hint(mismatched.end(), id, since);
          longest_mismatch_seconds = std::max(longest_mismatch_seconds, to_seconds(now - since));
          return;
        }

        // In its last tick a missile flies to where it ends.
        while (next != after.missiles.end() && next->id < truth->id) {
          ++next;
        }
        const glm::vec3 to =
            next != after.missiles.end() && next->id == truth->id
                ? next->pose.position
                : std::ranges::find(after.events, truth->id, &Event::missile)->position;
        const glm::vec3 position =
            truth->pose.position + (to - truth->pose.position) * drawn.fraction;
        within_ += ours->opacity > 0 && glm::distance(ours->pose.position, position) <= kTolerance;
      });
  mismatched_since_ = std::move(mismatched);
}

FeelMeter::FeelMeter(Player& player)
    : player_(player), first_stats_(player.core.stats()), last_frame_at_(player.now()) {
  player.on_frame.emplace_back([this](const World& world) { measure(world); });
}

void FeelMeter::measure(const World& world) {
  const double seconds = to_seconds(player_.now() - std::exchange(last_frame_at_, player_.now()));
  const RoomSpec& room = player_.core.room();
  frame_++;

  for (const Event& event : world.events) {
    const auto seen = seen_.find(event.missile);
    if (event.type == EventType::hit && seen != seen_.end() && seen->second.target == event.ship) {
      hit_gaps.push_back(seen->second.gap);
    }
  }

  for (const MissileView& missile : world.missiles) {
    if (missile.opacity == 0) {
      continue;
    }
    // A lone missile is followed through its change of id.
    const bool is_lone_shot = missile.shot != ShotId::none && missile.ancestor == MissileId::none &&
                              room.weapons[missile.weapon].salvo == 1;
    const Seen last = is_lone_shot && predicted_.contains(missile.shot) ? predicted_[missile.shot]
                                                                        : seen_[missile.id];
    if (last.frame + 1 == frame_ && frame_ > 1) {
      largest_jump = std::max(
          largest_jump, glm::distance(reckoned(missile, -seconds).pose.position, last.position));
    }

    Seen& seen = seen_[missile.id];
    seen = {missile.pose.position, frame_};
    if (const ShipView* target = find_by_id(world.ships, missile.target)) {
      seen.target = target->id;
      seen.gap = glm::distance(target->pose.position, missile.pose.position) - room.ship.radius -
                 room.weapons[missile.weapon].radius;
    }
    if (is_lone_shot) {
      predicted_[missile.shot] = seen;
    }
  }
  constexpr std::uint64_t kFramesRemembered = 300;
  if (frame_ % kFramesRemembered == 0) {
    std::erase_if(seen_,
                  [&](const auto& seen) { return seen.second.frame + kFramesRemembered < frame_; });
  }

  const ShipView* own = find_by_id(world.ships, player_.ship());
  if (own != nullptr && own_ && own->life == own_->life) {
    largest_own_jump =
        std::max(largest_own_jump,
                 glm::distance(reckoned(*own, -seconds).pose.position, own_->pose.position));
  }
  own_ = own != nullptr ? std::optional(*own) : std::nullopt;
}

double FeelMeter::starved_share() const {
  const ClientStats stats = player_.core.stats();
  return static_cast<double>(stats.starved_frames - first_stats_.starved_frames) /
         static_cast<double>(stats.frames - first_stats_.frames);
}

float FeelMeter::hit_gap_percentile(double share) const {
  std::vector<float> sorted = hit_gaps;
  std::ranges::sort(sorted);
  return sorted.at(static_cast<std::size_t>(share * static_cast<double>(sorted.size() - 1)));
}

double measure_udp_rate(Simulation& simulation, Player& player, Duration duration) {
  const std::uint64_t before = player.udp_bytes_down;
  simulation.run_for(duration);
  return static_cast<double>(player.udp_bytes_down - before) / to_seconds(duration);
}

}  // namespace homing::sim
