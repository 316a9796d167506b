#include "arena/occupancy.hpp"

// Highway compiles this file once for each instruction set, and picks one at run time.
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

void find_occupied_rows(const Occupancy& occupancy, const MissileRows& rows, OccupiedRows& found) {
  find_cells(occupancy, rows, found.cells.data());

  // Plain loads beat a gather instruction, which many processors run slowly in microcode.
  alignas(64) std::array<std::uint32_t, kBlockRows> words;
  const std::uint32_t* table = occupancy.words.data();
  const std::size_t size = rows.size;
  for (std::size_t first = 0; first < size; first += kRowPadding) {
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < kRowPadding; ++lane) {
      words[first + lane] = table[Occupancy::word_of(found.cells[first + lane])];
    }
  }

  const OccupancyLanes ints;
  const hn::RebindToUnsigned<OccupancyLanes> bits;
  const auto end = hn::Set(ints, static_cast<std::int32_t>(size));
  auto numbers = hn::Iota(ints, 0);
  std::size_t count = 0;
  for (std::size_t row = 0; row < size; row += hn::Lanes(ints)) {
    const auto cells = hn::BitCast(bits, hn::LoadU(ints, &found.cells[row]));
    const auto bit = hn::Shl(hn::Set(bits, 1), hn::ShiftRight<Occupancy::kWordIndexBits>(cells));
    const auto marked = hn::RebindMask(ints, hn::TestBit(hn::LoadU(bits, &words[row]), bit));

    count +=
        hn::CompressStore(numbers, hn::And(marked, hn::Lt(numbers, end)), ints, &found.rows[count]);
    numbers = hn::Add(numbers, hn::Set(ints, static_cast<std::int32_t>(hn::Lanes(ints))));
  }
  found.count = count;
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace homing {

HWY_EXPORT(find_occupied_rows);

void find_occupied(const Occupancy& occupancy, const MissileRows& rows, OccupiedRows& found) {
  HWY_DYNAMIC_DISPATCH(find_occupied_rows)(occupancy, rows, found);
}

}  // namespace homing
#endif
