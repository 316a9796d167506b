#include "arena/occupancy.hpp"

#include "motion/missile_rows.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "arena/occupancy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t find_occupied_rows(const Occupancy& occupancy, const MissileRows& rows,
                               std::int32_t* found_rows, std::int32_t* found_cells) {
  const hn::CappedTag<float, kOccupiedPadding> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const hn::RebindToUnsigned<decltype(floats)> bits;

  const auto scale = hn::Set(floats, occupancy.cells_per_metre);
  const auto origin = hn::Set(floats, Occupancy::kOrigin);
  const auto axis_mask = hn::Set(ints, Occupancy::kAxisMask);
  const auto size = hn::Set(ints, static_cast<std::int32_t>(rows.size));
  const auto* words = reinterpret_cast<const std::int32_t*>(occupancy.words.data());

  // A missile too far out for a coordinate is also too far to hit, so any cell will do for it.
  const auto along = [&](const float* metres) HWY_ATTR {
    const auto coordinate = hn::Add(hn::Mul(hn::LoadU(floats, metres), scale), origin);
    return hn::And(hn::ConvertTo(ints, coordinate), axis_mask);
  };

  std::size_t found = 0;
  auto numbers = hn::Iota(ints, 0);
  for (std::size_t row = 0; row < rows.size; row += hn::Lanes(floats)) {
    const auto y = hn::ShiftLeft<Occupancy::kAxisBits>(along(rows.y + row));
    const auto z = hn::ShiftLeft<2 * Occupancy::kAxisBits>(along(rows.z + row));
    const auto cells = hn::Or(along(rows.x + row), hn::Or(y, z));

    const auto word = hn::GatherIndex(ints, words, hn::ShiftRight<Occupancy::kWordBits>(cells));
    const auto place = hn::BitCast(bits, hn::And(cells, hn::Set(ints, 31)));
    const auto bit = hn::BitCast(ints, hn::Shl(hn::Set(bits, 1), place));
    const auto occupied = hn::And(hn::TestBit(word, bit), hn::Lt(numbers, size));

    hn::CompressStore(cells, occupied, ints, found_cells + found);
    found += hn::CompressStore(numbers, occupied, ints, found_rows + found);
    numbers = hn::Add(numbers, hn::Set(ints, static_cast<std::int32_t>(hn::Lanes(floats))));
  }
  return found;
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace homing {

static_assert(kOccupiedPadding <= kRowPadding);

HWY_EXPORT(find_occupied_rows);

std::size_t find_occupied(const Occupancy& occupancy, const MissileRows& rows,
                          std::int32_t* found_rows, std::int32_t* found_cells) {
  return HWY_DYNAMIC_DISPATCH(find_occupied_rows)(occupancy, rows, found_rows, found_cells);
}

}  // namespace homing
#endif
