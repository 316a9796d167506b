// The mathematics of the guidance laws, for a vector of missiles. A `line` runs from a missile to
// where it wants to point. slerp_reference.cpp is the `slerp` law in ordinary code.

#if defined(HOMING_LAWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HOMING_LAWS_INL
#undef HOMING_LAWS_INL
#else
#define HOMING_LAWS_INL
#endif

#include <numbers>

#include "motion/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {

/// A square below this is taken for zero: a micrometre, or a microradian.
constexpr float kTinySquare = 1e-12F;

/// The rotation that points the nose along `line`, without roll: a pitch, then a yaw.
HWY_INLINE Rotations look_rotation(const Vectors& line, Floats length) {
  const Floats level_squared = line.x * line.x + line.z * line.z;
  const Floats level = hn::Sqrt(level_squared);

  // Multiples of each half angle's sine and cosine, by tan(a / 2) = sin a / (1 + cos a). Astern,
  // where 1 + cos a cancels, (1 - cos a) / sin a is the same ratio.
  const Mask astern = line.z < all(0);
  const Mask vertical = level_squared <= all(kTinySquare) * (line.y * line.y);
  const Floats wide = level + hn::Abs(line.z);
  const Floats yaw_sin = hn::IfThenZeroElse(vertical, hn::IfThenElse(astern, wide, line.x));
  const Floats yaw_cos = hn::IfThenElse(vertical, all(1), hn::IfThenElse(astern, line.x, wide));
  const Floats pitch_cos = length + level;

  const Floats norm =
      hn::Sqrt((yaw_sin * yaw_sin + yaw_cos * yaw_cos) * (line.y * line.y + pitch_cos * pitch_cos));
  const Floats scale = all(1) / norm;
  const Floats rise = line.y * scale;
  const Floats run = pitch_cos * scale;
  return {hn::Neg(yaw_cos * rise), yaw_sin * run, yaw_sin * rise, yaw_cos * run};
}

/// The square of the distance from the end of `line` to the point as far away along the nose. That
/// chord is 2 * length * sin(off / 2), and unlike a cosine it stays precise for small angles.
HWY_INLINE Floats chord_squared(const Vectors& nose, const Vectors& line, Floats length) {
  const Vectors chord = nose * length - line;
  return dot(chord, chord);
}

/// The angle, up to a right angle, whose sine has this square. The polynomials here and in slerp
/// are Chebyshev fits, good to about 1e-7.
HWY_INLINE Floats angle_of(Floats sine_squared) {
  const Mask steep = sine_squared > all(0.5F);
  const Floats x = hn::IfThenElse(steep, hn::Abs(all(1) - sine_squared), sine_squared);
  const Floats angle =
      hn::Sqrt(x) * polynomial(x, 1.00000008F, 0.166650979F, 0.0754907417F, 0.0390137921F,
                               0.0601242776F, -0.0535424837F, 0.0999071056F);
  return hn::IfThenElse(steep, all(std::numbers::pi_v<float> / 2) - angle, angle);
}

/// The share `t` of the shortest path between two rotations.
HWY_INLINE Rotations slerp(const Rotations& from, const Rotations& to, Floats t) {
  const Floats signed_cosine = dot(from, to);
  const Floats cosine = hn::Abs(signed_cosine);
  const Floats arc_over_sine =
      polynomial(cosine, 1.57079621F, -0.99998017F, 0.784853813F, -0.660758619F, 0.555748958F,
                 -0.421895718F, 0.250126529F, -0.0960763047F, 0.0171853692F);

  // `part` is t * arc. Its square is all that its cosine, and its sine over itself, depend on.
  const Floats part_over_sine = t * arc_over_sine;
  const Floats part_squared = (part_over_sine * part_over_sine) * (all(1) - cosine * cosine);
  const Floats part_cosine = polynomial(part_squared, 0.999999953F, -0.499999048F, 0.0416635732F,
                                        -0.00138536295F, 2.31524167e-05F);
  const Floats weight =
      part_over_sine * polynomial(part_squared, 1.0F, -0.166666579F, 0.00833305017F,
                                  -0.000198090174F, 2.60510764e-06F);

  return renormalised(from * (part_cosine - weight * cosine) +
                      to * hn::IfThenElse(signed_cosine < all(0), hn::Neg(weight), weight));
}

/// Turns the nose toward `line` along the shortest arc, by at most twice the given half angle.
HWY_INLINE Rotations turn_toward(const Rotations& rotation, const Vectors& line,
                                 Floats half_turn_sine) {
  const Vectors nose = nose_of(rotation);
  const Vectors unit = line * (all(1) / hn::Sqrt(dot(line, line)));
  const Floats half_off_sine = all(0.5F) * hn::Sqrt(chord_squared(nose, unit, all(1)));
  const Floats sine = hn::IfThenElse(half_off_sine < half_turn_sine, half_off_sine, half_turn_sine);

  // Dead astern every way round is as short, and the missile turns to its right.
  const Vectors normal = cross(nose, unit);
  const Vectors axis = choose(dot(normal, normal) > all(kTinySquare), normal, up_of(rotation));
  const Vectors part = axis * (sine / hn::Sqrt(dot(axis, axis)));
  const Rotations turn{part.x, part.y, part.z, hn::Sqrt(all(1) - sine * sine)};
  return renormalised(turn * rotation);
}

/// The line to the earliest point at which a missile can meet a target that holds its `velocity`,
/// or `fallback` if there is none.
HWY_INLINE Vectors intercept_line(const Vectors& line, const Vectors& velocity, Floats speed,
                                  const Vectors& fallback) {
  constexpr float kLongestChaseSeconds = 1e5F;

  // |line + velocity * t| = speed * t is a * t^2 + 2 * b * t + c = 0. Its root in the form
  // c / (sqrt(b^2 - a * c) - b) is the least positive one, if any is positive, even where a is 0.
  const Floats a = dot(velocity, velocity) - speed * speed;
  const Floats b = dot(line, velocity);
  const Floats c = dot(line, line);
  const Floats discriminant = b * b - a * c;
  const Floats divisor = hn::Sqrt(hn::Abs(discriminant)) - b;
  const Mask meets = hn::And(discriminant >= all(0), divisor * all(kLongestChaseSeconds) > c);
  return choose(meets, line + velocity * (c / divisor), fallback);
}

/// The nose after it has turned `gain` times as far as the line of sight does in `dt`. That would
/// never turn round, so with the target abaft the beam it is `fallback`.
HWY_INLINE Vectors navigation_line(const Vectors& nose, const Vectors& line,
                                   const Vectors& relative_velocity, Floats gain, Floats dt,
                                   const Vectors& fallback) {
  const Floats range_squared = dot(line, line);
  const Vectors turn = cross(line, relative_velocity) * (gain * dt / range_squared);
  const Mask ahead = hn::And(dot(nose, line) > all(0), range_squared > all(kTinySquare));
  return choose(ahead, nose + cross(turn, nose), fallback);
}

/// Whether the end of `line` has been passed, and is too near for a turn to come round to it. A
/// turning circle of radius R holds the points with range^2 < 2 * R * (distance from the nose's
/// axis). A point still ahead never counts, as flying straight would only take it deeper inside.
HWY_INLINE Mask passed_inside_turn(const Vectors& nose, const Vectors& line, Floats step,
                                   Floats half_turn_sine) {
  // Leaves room for the `slerp` law, which spends part of its turn on roll.
  constexpr float kWidening = 1.25F;

  // The chord of one tick gives the radius: step = 2 * R * half_turn_sine.
  const Floats chord = step * all(kWidening);
  const Floats scaled_range = dot(line, line) * half_turn_sine;
  const Vectors aside = cross(nose, line);
  return hn::And(dot(nose, line) <= all(0),
                 scaled_range * scaled_range < (chord * chord) * dot(aside, aside));
}

/// Turns the nose along the shortest arc onto a velocity that was `before` along it, has gained
/// `fall` along -Y, and is now `after` long. One that has just reversed turns to its right.
HWY_INLINE Rotations droop(const Rotations& rotation, const Vectors& nose, Floats before,
                           Floats after, Floats fall) {
  const Rotations arc{nose.z * fall, all(0), hn::Neg(nose.x * fall),
                      after + (before - nose.y * fall)};
  const Floats squared = dot(arc, arc);
  const Vectors up = up_of(rotation);
  const Rotations turn = choose(squared > all(1e-8F) * (fall * fall),
                                arc * (all(1) / hn::Sqrt(squared)), {up.x, up.y, up.z, all(0)});
  return renormalised(turn * rotation);
}

/// The sine of an angle of 0 or more whole turns, to about 2e-5: a series around each half turn.
HWY_INLINE Floats sine_of_turns(Floats turns) {
  const Floats fraction = turns - hn::ConvertTo(kFloats, hn::ConvertTo(kInts, turns));
  const Floats x = all(1) - (fraction + fraction);
  const Floats squared = x * x;
  return x * (all(1) - squared) *
         polynomial(squared, 3.14159265F, -2.02612013F, 0.52404391F, -0.07522062F, 0.00650043F);
}

/// In a missile's own axes: leans its nose by about `lean` radians, to the side that is `turns`
/// around it.
HWY_INLINE Rotations spiral_lean(Floats lean, Floats turns) {
  const Floats half = lean * all(0.5F);
  return {half * sine_of_turns(turns), half * sine_of_turns(turns + all(0.25F)), all(0),
          polynomial(half * half, 1.0F, -0.5F, -0.125F, -0.0625F)};
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
