#include "arena/occupancy.hpp"

#include "motion/dispatch.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "arena/occupancy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using OccupancyLanes = hn::CappedTag<std::int32_t, kRowPadding>;

void find_cells(const Occupancy& occupancy, const MissileRows& rows, std::int32_t* cells) {
  const OccupancyLanes ints;
  const hn::Rebind<float, OccupancyLanes> floats;
  const auto scale = hn::Set(floats, occupancy.cells_per_metre);

  // A missile too far out for a coordinate is also too far to hit, so any cell will do for it.
  const auto along = [&](const float* metres) HWY_ATTR {
    const auto coordinate =
        hn::Add(hn::Mul(hn::LoadU(floats, metres), scale), hn::Set(floats, Occupancy::kOrigin));
    return hn::And(hn::ConvertTo(ints, coordinate), hn::Set(ints, Occupancy::kAxisMask));
  };

  const std::size_t padded = hwy::RoundUpTo(rows.size, kRowPadding);
  for (std::size_t row = 0; row < padded; row += hn::Lanes(ints)) {
    const auto y = hn::ShiftLeft<Occupancy::kAxisBits>(along(rows.y + row));
    const auto z = hn::ShiftLeft<2 * Occupancy::kAxisBits>(along(rows.z + row));
    hn::StoreU(hn::Or(along(rows.x + row), hn::Or(y, z)), ints, cells + row);
  }
}

// Plain loads beat a gather instruction, which many processors run slowly in microcode. And before
// AVX-512, Highway's CompressStore copies a whole table for each vector.
void find_occupied_rows(const Occupancy& occupancy, const MissileRows& rows, OccupiedRows& found) {
  find_cells(occupancy, rows, found.cells.data());

  const std::uint32_t* words = occupancy.words.data();
  const std::size_t size = rows.size;
  std::size_t count = 0;
#pragma GCC unroll 4
  for (std::size_t row = 0; row < size; ++row) {
    const auto cell = static_cast<std::uint32_t>(found.cells[row]);
    found.rows[count] = static_cast<std::int32_t>(row);
    count += words[Occupancy::word_of(cell)] >> (cell >> Occupancy::kWordIndexBits) & 1U;
  }
  found.count = count;
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace homing {

void find_occupied(const Occupancy& occupancy, const MissileRows& rows, OccupiedRows& found) {
  HOMING_DISPATCH(find_occupied_rows)(occupancy, rows, found);
}

}  // namespace homing
#endif
