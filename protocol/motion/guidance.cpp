#include "motion/guidance.hpp"

#include <cstring>

#include "motion/dispatch.hpp"
#include "motion/trig.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motion/guidance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "motion/laws-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {
namespace {

/// One tile's way through one tick. Each step is its own short loop over the tile: in one long
/// loop the processor would wait on each square root, with no other work in sight.
class TileFlight {
 public:
  // The working columns are written before they are read, and clearing them would take long.
  TileFlight(const Guidance& guidance, const MissileTile& tile)
      : guidance_(guidance), tile_(tile) {}

  void fly(Tick tick, const Targets& targets, TileVectors& from, std::vector<MissileId>& blinded) {
    sight(tick, targets);
    if (guidance_.stores_speed) {
      approach_top_speed();
    }
    if (guidance_.spiral_rate > 0) {
      leave_spiral(tick);
    }
    if (guidance_.has_seeker_cone) {
      lose_targets_outside_cone(blinded);
    }
    if (guidance_.aim_offset != glm::vec3(0)) {
      offset_aim();
    }
    steer(targets);
    if (guidance_.fall != 0) {
      fall();
    }
    if (guidance_.spiral_rate > 0) {
      rejoin_spiral();
    }
    advance(from);
    if (guidance_.fall != 0) {
      keep_to_parabola();
    }
  }

  /// After fly(), with room for rounding.
  [[nodiscard]] float longest_step() const {
    if (!guidance_.stores_speed) {
      return guidance_.longest_step;
    }
    Floats fastest = all(0);
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      fastest = hn::Max(fastest, load(speeds_, row));
    }
    const float speed = hn::GetLane(hn::MaxOfLanes(kFloats, fastest)) + std::abs(guidance_.fall);
    return speed * guidance_.dt * 1.001F + 0.002F;
  }

 private:
  void steer(const Targets& targets) {
    if (guidance_.law == Law::lead) {
      aim_at_intercept(targets);
    }
    if (guidance_.break_orbit) {
      hold_course_inside_turn();
    }
    if (guidance_.law == Law::proportional) {
      aim_by_navigation(targets);
    }
    if (guidance_.law == Law::slerp) {
      turn_by_slerp();
    } else {
      turn_by_shortest_arc();
    }
  }

  /// Finds each missile's speed and the line to its target. A zero line means "fly straight".
  void sight(Tick tick, const Targets& targets) {
    fetch(targets, &Targets::Entry::position);
    const Ints now = hn::Set(kInts, static_cast<std::int32_t>(count(tick)));
    const bool age_matters = guidance_.speed_gain > 0 || guidance_.delay_ticks > 0;
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Mask chasing = hn::RebindMask(kFloats, slots(row) > hn::Set(kInts, -1));
      Mask homing = chasing;
      Floats speed = all(guidance_.speed);
      if (age_matters) {
        const Floats age = age_at(now, row);
        homing = hn::And(chasing, hn::Or(age > all(guidance_.delay_ticks),
                                         all(guidance_.delay_ticks) == all(0)));
        speed = hn::Min(speed + all(guidance_.speed_gain) * age, all(guidance_.top_speed));
      }
      store(guidance_.hovers ? hn::IfThenElseZero(chasing, speed) : speed, speeds_, row);

      const Vectors line = fetched(row) - positions(row);
      store(choose(homing, line, no_line()), lines_, row);
    }
  }

  void approach_top_speed() {
    const Floats gain = all(guidance_.speed_gain);
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Floats before = hn::Load(kFloats, tile_.speeds + row);
      const Floats speed = hn::Max(hn::Min(before + gain, all(guidance_.top_speed)), before - gain);
      hn::Store(hn::IfThenElse(moves(row), speed, before), kFloats, tile_.speeds + row);
      store(hn::IfThenElseZero(moves(row), speed), speeds_, row);
    }
  }

  /// A spiral is a lean that circles the nose. The last tick's lean is taken off before the law
  /// steers, and this tick's is put on after it, so every law steers the spiral's axis.
  void leave_spiral(Tick tick) {
    for (std::size_t first = 0; first < tile_.size; first += kRowPadding) {
      for (std::size_t lane = 0; lane < kRowPadding; ++lane) {
        // By the golden ratio, which keeps any run of ids well apart.
        const std::uint32_t phase =
            static_cast<std::uint32_t>(tile_.ids[first + lane]) * 0x9E3779B9U;
        spiral_turns_[first + lane] =
            static_cast<float>(static_cast<std::int32_t>(phase >> 16U)) * 0x1p-16F;
      }
    }

    const Ints now = hn::Set(kInts, static_cast<std::int32_t>(count(tick)));
    const Floats rate = all(guidance_.spiral_rate);
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Floats per_speed = all(1) / hn::Max(load(speeds_, row), all(1e-6F));
      const Floats full = hn::IfThenElseZero(
          moves(row), hn::Min(all(guidance_.spiral_speed) * per_speed, all(kSteepestSpiral)));

      // Opening over exactly one turn centres the spiral on its axis, and closing ends it there.
      const Floats ticks_left = hn::IfThenElse(
          steers(line), hn::Sqrt(dot(line, line)) * per_speed * all(1 / guidance_.dt), all(1e9F));
      const auto lean_at = [&](Floats age, Floats left) HWY_ATTR {
        return full * hn::Min(hn::Min(age, left) * rate, all(1));
      };
      const Floats age = age_at(now, row);
      const Floats last_age = hn::Max(age - all(1), all(0));
      const Floats phase = load(spiral_turns_, row);
      const Rotations undo =
          spiral_lean(hn::Neg(lean_at(last_age, ticks_left + all(1))), phase + last_age * rate);
      set_rotations(rotations(row) * undo, row);
      store(lean_at(age, ticks_left), spiral_leans_, row);
      store(phase + age * rate, spiral_turns_, row);
    }
  }

  void rejoin_spiral() {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Rotations lean = spiral_lean(load(spiral_leans_, row), load(spiral_turns_, row));
      set_rotations(renormalised(rotations(row) * lean), row);
    }
  }

  void lose_targets_outside_cone(std::vector<MissileId>& blinded) {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Floats least = hn::Sqrt(dot(line, line)) * all(guidance_.seeker_cosine);
      const Mask outside = hn::And(steers(line), dot(nose_of(rotations(row)), line) < least);
      if (hn::AllFalse(kFloats, outside)) {
        continue;
      }

      store(choose(outside, no_line(), line), lines_, row);
      for_each_lane(outside, [&](std::size_t lane) {
        tile_.targets[row + lane] = static_cast<std::int32_t>(Slot::none);
        blinded.push_back(tile_.ids[row + lane]);
      });
    }
  }

  void offset_aim() {
    const glm::vec3 offset = guidance_.aim_offset;
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Vectors aim = line + Vectors{all(offset.x), all(offset.y), all(offset.z)};
      store(choose(steers(line), aim, line), lines_, row);
    }
  }

  /// Adds gravity to the velocity, and points the nose along the sum.
  void fall() {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Rotations rotation = rotations(row);
      const Floats before = load(speeds_, row);
      const Vectors nose = nose_of(rotation);
      const Floats gain = all(guidance_.fall);
      const Floats ahead = before - nose.y * gain;
      const Floats aside_squared = (nose.x * nose.x + nose.z * nose.z) * (gain * gain);
      const Floats after = hn::Sqrt(ahead * ahead + aside_squared);

      const Mask falls = moves(row);
      const Floats speed = hn::Min(after, all(kFastestMissile));
      set_rotations(choose(falls, droop(rotation, nose, before, after, gain), rotation), row);
      store(hn::IfThenElseZero(falls, speed), speeds_, row);
      hn::Store(hn::IfThenElse(falls, speed, hn::Load(kFloats, tile_.speeds + row)), kFloats,
                tile_.speeds + row);
    }
  }

  /// A missile has moved at its velocity of the tick's end, and a parabola takes that of the
  /// middle.
  void keep_to_parabola() {
    const Floats rise = all(guidance_.fall * guidance_.dt / 2);
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Floats y = hn::Load(kFloats, tile_.y + row) + hn::IfThenElseZero(moves(row), rise);
      hn::Store(y, kFloats, tile_.y + row);
    }
  }

  void aim_at_intercept(const Targets& targets) {
    fetch(targets, &Targets::Entry::velocity);
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Vectors velocity = fetched(row);
      const Vectors aim =
          intercept_line(before_tick(line, velocity), velocity, load(speeds_, row), line);
      store(choose(steers(line), aim, line), lines_, row);
    }
  }

  void hold_course_inside_turn() {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Floats step = load(speeds_, row) * all(guidance_.dt);
      const Mask inside =
          passed_inside_turn(nose_of(rotations(row)), line, step, all(guidance_.half_turn_sine));
      store(choose(inside, no_line(), line), lines_, row);
    }
  }

  void aim_by_navigation(const Targets& targets) {
    fetch(targets, &Targets::Entry::velocity);
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Vectors velocity = fetched(row);
      const Vectors nose = nose_of(rotations(row));
      const Vectors aim =
          navigation_line(nose, before_tick(line, velocity), velocity - nose * load(speeds_, row),
                          all(guidance_.navigation_gain), all(guidance_.dt), line);
      store(choose(steers(line), aim, line), lines_, row);
    }
  }

  void turn_by_shortest_arc() {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Rotations rotation = rotations(row);
      const Rotations turned = turn_toward(rotation, line, all(guidance_.half_turn_sine));
      set_rotations(choose(steers(line), turned, rotation), row);
    }
  }

  /// Most missiles already point at their targets and simply take the wanted rotation. Only the
  /// vectors that hold some other missile go on to the slerp.
  void turn_by_slerp() {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      store(hn::Sqrt(dot(line, line)), lengths_, row);
    }

    std::array<std::size_t, kTileRows / kLanes> turning_rows;
    std::size_t turning = 0;
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors line = load(lines_, row);
      const Floats length = load(lengths_, row);
      const Floats chord = chord_squared(nose_of(rotations(row)), line, length);
      const Floats allowed = length * all(2 * guidance_.half_turn_sine);
      const Mask too_far = hn::And(has_length(length), chord > allowed * allowed);
      store(hn::IfThenElseZero(too_far, chord), chords_, row);
      turning_rows[turning] = row;
      turning += hn::AllFalse(kFloats, too_far) ? 0 : 1;
    }

    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Floats length = load(lengths_, row);
      const Rotations wanted = look_rotation(load(lines_, row), length);
      const Mask reaches = hn::And(has_length(length), load(chords_, row) == all(0));
      set_rotations(choose(reaches, wanted, rotations(row)), row);
      store({wanted.x, wanted.y, wanted.z}, wanted_xyz_, row);
      store(wanted.w, wanted_w_, row);
    }

    slerp_part_way(std::span(turning_rows).first(turning));
  }

  void slerp_part_way(std::span<const std::size_t> rows) {
    for (const std::size_t row : rows) {
      const Floats diameter = load(lengths_, row) * all(2);
      const Floats half_off = angle_of(load(chords_, row) / (diameter * diameter));
      store(all(guidance_.half_turn) / half_off, shares_, row);
    }
    for (const std::size_t row : rows) {
      const Rotations rotation = rotations(row);
      const auto [x, y, z] = load(wanted_xyz_, row);
      const Rotations turned = slerp(rotation, {x, y, z, load(wanted_w_, row)}, load(shares_, row));
      set_rotations(choose(load(chords_, row) > all(0), turned, rotation), row);
    }
  }

  void advance(TileVectors& from) {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Vectors start = positions(row);
      const Floats step = load(speeds_, row) * all(guidance_.dt);
      const Vectors end = start + nose_of(rotations(row)) * step;
      store(start, from, row);
      hn::Store(end.x, kFloats, tile_.x + row);
      hn::Store(end.y, kFloats, tile_.y + row);
      hn::Store(end.z, kFloats, tile_.z + row);
    }
  }

  static HWY_INLINE Vectors no_line() { return {all(0), all(0), all(0)}; }
  static HWY_INLINE Mask steers(const Vectors& line) { return dot(line, line) > all(kTinySquare); }
  static HWY_INLINE Mask has_length(Floats length) { return length > all(1e-6F); }

  /// False for a missile that hovers.
  [[nodiscard]] HWY_INLINE Mask moves(std::size_t row) const {
    return hn::RebindMask(kFloats,
                          slots(row) > hn::Set(kInts, guidance_.hovers ? -1 : kRemovedRow));
  }

  /// Ships have moved through this tick and missiles have not. The laws that predict need both at
  /// the same moment.
  [[nodiscard]] HWY_INLINE Vectors before_tick(const Vectors& line, const Vectors& velocity) const {
    return line - velocity * all(guidance_.dt);
  }

  [[nodiscard]] HWY_INLINE Floats age_at(Ints now, std::size_t row) const {
    const hn::RebindToUnsigned<decltype(kInts)> words;
    const Ints age =
        hn::BitCast(kInts, hn::BitCast(words, now) - hn::Load(words, tile_.launched + row));
    return hn::ConvertTo(kFloats, hn::Max(age, hn::Zero(kInts)));
  }

  /// Copies a field of each missile's target, for `fetched` to transpose. This is several times
  /// faster than gather instructions on processors whose microcode guards those against Downfall.
  void fetch(const Targets& targets, Targets::Padded Targets::Entry::* field) {
    const auto entries = targets.entries();
    const std::int32_t* slots = tile_.targets;
    for (std::size_t first = 0; first < tile_.size; first += kRowPadding) {
#pragma GCC unroll 16
      for (std::size_t lane = 0; lane < kRowPadding; ++lane) {
        // A negative slot becomes a large one, so none reads outside the table.
        const std::size_t slot = static_cast<std::uint32_t>(slots[first + lane]);
        std::memcpy(&fetched_[4 * (first + lane)],
                    &(entries[std::min(slot, entries.size() - 1)].*field), sizeof(Targets::Padded));
      }
    }
    if (tile_.chases != nullptr) {
      fetch_chased_missiles(field);
    }
  }

  void fetch_chased_missiles(Targets::Padded Targets::Entry::* field) {
    for (std::size_t row = 0; row < tile_.size; row += kLanes) {
      const Mask chases = hn::RebindMask(kFloats, slots(row) == hn::Set(kInts, kChasesMissile));
      for_each_lane(chases, [&](std::size_t lane) {
        std::memcpy(&fetched_[4 * (row + lane)], &(tile_.chases[row + lane].seen.*field),
                    sizeof(Targets::Padded));
      });
    }
  }

  [[nodiscard]] HWY_INLINE Vectors fetched(std::size_t row) const {
    Vectors vectors = no_line();
    Floats padding;
    hn::LoadInterleaved4(kFloats, &fetched_[4 * row], vectors.x, vectors.y, vectors.z, padding);
    return vectors;
  }

  [[nodiscard]] HWY_INLINE Ints slots(std::size_t row) const {
    return hn::Load(kInts, tile_.targets + row);
  }

  [[nodiscard]] HWY_INLINE Vectors positions(std::size_t row) const {
    return {hn::Load(kFloats, tile_.x + row), hn::Load(kFloats, tile_.y + row),
            hn::Load(kFloats, tile_.z + row)};
  }

  [[nodiscard]] HWY_INLINE Rotations rotations(std::size_t row) const {
    return {hn::Load(kFloats, tile_.qx + row), hn::Load(kFloats, tile_.qy + row),
            hn::Load(kFloats, tile_.qz + row), hn::Load(kFloats, tile_.qw + row)};
  }

  HWY_INLINE void set_rotations(const Rotations& q, std::size_t row) const {
    hn::Store(q.x, kFloats, tile_.qx + row);
    hn::Store(q.y, kFloats, tile_.qy + row);
    hn::Store(q.z, kFloats, tile_.qz + row);
    hn::Store(q.w, kFloats, tile_.qw + row);
  }

  alignas(64) std::array<float, 4 * kTileRows> fetched_;
  TileVectors lines_;
  TileColumn speeds_;
  TileColumn lengths_;
  TileColumn chords_;  ///< Squared, and 0 for a missile that needs no slerp.
  TileColumn shares_;
  TileVectors wanted_xyz_;
  TileColumn wanted_w_;
  TileColumn spiral_turns_;
  TileColumn spiral_leans_;
  const Guidance guidance_;
  const MissileTile tile_;
};

}  // namespace

float fly_tile_kernel(const Guidance& guidance, Tick tick, const Targets& targets,
                      const MissileTile& tile, TileVectors& from, std::vector<MissileId>& blinded) {
  TileFlight flight(guidance, tile);
  flight.fly(tick, targets, from, blinded);
  return flight.longest_step();
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace homing {

namespace {

float stored_top_speed(const WeaponSpec& weapon) {
  return weapon.top_speed > 0 ? weapon.top_speed : kFastestMissile;
}

/// One turn a second, or fewer where that would lean too far or take too few ticks.
float spiral_turns_per_second(const WeaponSpec& weapon, int tick_rate) {
  constexpr float kFewestTicksPerTurn = 8;
  if (weapon.spiral_radius <= 0) {
    return 0;
  }
  const float cruise =
      weapon.acceleration > 0 && weapon.top_speed > 0 ? weapon.top_speed : weapon.speed;
  return std::min({1.0F, kSteepestSpiral * cruise / (weapon.spiral_radius * to_radians(360)),
                   static_cast<float>(tick_rate) / kFewestTicksPerTurn});
}

}  // namespace

Guidance::Guidance(const WeaponSpec& weapon, int tick_rate)
    : law(weapon.law),
      break_orbit(weapon.break_orbit),
      hovers(weapon.on_target_lost == OnTargetLost::hover),
      dt(1 / static_cast<float>(tick_rate)),
      speed(weapon.speed),
      speed_gain(std::max(weapon.acceleration, 0.0F) / static_cast<float>(tick_rate)),
      top_speed(homing::stores_speed(weapon) ? stored_top_speed(weapon) : speed_limit(weapon)),
      delay_ticks(static_cast<float>(homing_delay_ticks(weapon, tick_rate))),
      half_turn(to_radians(std::min(weapon.turn_rate * dt, 180.0F)) / 2),
      half_turn_sine(sine(half_turn)),
      navigation_gain(weapon.navigation_gain),
      longest_step(max_step(weapon, tick_rate)),
      stores_speed(homing::stores_speed(weapon)),
      fall(weapon.gravity * dt),
      aim_offset(weapon.aim_offset),
      has_seeker_cone(weapon.seeker_angle < 180),
      seeker_cosine(cosine(to_radians(weapon.seeker_angle))),
      spiral_rate(spiral_turns_per_second(weapon, tick_rate) * dt),
      spiral_speed(spiral_turns_per_second(weapon, tick_rate) * to_radians(360) *
                   weapon.spiral_radius) {}

float fly_tile(const Guidance& guidance, Tick tick, const Targets& targets, const MissileTile& tile,
               TileVectors& from, std::vector<MissileId>& blinded) {
  return HOMING_DISPATCH(fly_tile_kernel)(guidance, tick, targets, tile, from, blinded);
}

}  // namespace homing
#endif
