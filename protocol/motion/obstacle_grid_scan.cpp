#include "motion/dispatch.hpp"
#include "motion/obstacle_grid.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motion/obstacle_grid_scan.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "motion/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {
namespace {

constexpr std::int32_t kSeveralCells = ObstacleGrid::kSeveralCells;

struct AxisPlace {
  Ints cell;
  Mask spills;  ///< The move reaches too far along this axis for one cell to answer.
};

HWY_INLINE AxisPlace place_on_axis(const ObstacleGrid::ScanView& grid, int axis, const float* from,
                                   const float* to, float radius) {
  const Floats start = hn::LoadU(kFloats, from);
  const Floats half = (hn::LoadU(kFloats, to) - start) * all(0.5F);
  const Floats middle = (start + half - all(grid.origin[axis])) * all(grid.cells_per_metre);
  const Floats last = all(static_cast<float>(grid.cells[axis] - 1));
  // The comparison also turns NaN into cell 0.
  const Floats cell = hn::Min(hn::IfThenElseZero(middle > all(0), middle), last);
  return {hn::ConvertTo(kInts, cell), hn::Abs(half) > all(grid.margin - radius)};
}

}  // namespace

/// Lists the living rows whose moves are in occupied cells, with those cells.
std::size_t scan_kernel(ObstacleGrid::ScanView grid, FlownRows rows, float radius,
                        std::int32_t* found_rows, std::int32_t* found_cells) {
  alignas(64) std::array<std::int32_t, kTileRows> cells;
  alignas(64) std::array<std::int32_t, kTileRows> words;
  const std::size_t size = hwy::RoundUpTo(rows.size, kRowPadding);

  for (std::size_t row = 0; row < size; row += kLanes) {
    const AxisPlace x = place_on_axis(grid, 0, rows.from_x + row, rows.x + row, radius);
    const AxisPlace y = place_on_axis(grid, 1, rows.from_y + row, rows.y + row, radius);
    const AxisPlace z = place_on_axis(grid, 2, rows.from_z + row, rows.z + row, radius);
    const Ints cell =
        (z.cell * hn::Set(kInts, grid.cells.y) + y.cell) * hn::Set(kInts, grid.cells.x) + x.cell;
    const auto spills = hn::RebindMask(kInts, hn::Or(x.spills, hn::Or(y.spills, z.spills)));
    hn::Store(hn::IfThenElse(spills, hn::Set(kInts, kSeveralCells), cell), kInts, &cells[row]);
    hn::Store(hn::ShiftRight<5>(cell), kInts, &words[row]);
  }

  // Plain loads, as in the guidance kernel, are faster than a gather instruction.
  for (std::size_t first = 0; first < size; first += kRowPadding) {
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < kRowPadding; ++lane) {
      words[first + lane] = grid.bits[words[first + lane]];
    }
  }

  std::size_t total = 0;
  for (std::size_t row = 0; row < size; row += kLanes) {
    const Ints cell = hn::Load(kInts, &cells[row]);
    const Ints bit = hn::Load(kInts, &words[row]) >> hn::And(cell, hn::Set(kInts, 31));
    const auto near =
        hn::Or(hn::TestBit(bit, hn::Set(kInts, 1)), cell == hn::Set(kInts, kSeveralCells));
    const auto keep =
        hn::And(near, hn::LoadU(kInts, rows.targets + row) > hn::Set(kInts, kRemovedRow));

    // Few are kept. And before AVX-512, Highway's CompressStore copies a table for each vector.
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(kInts, keep, bytes.data());
    for (unsigned kept = bytes[0] | bytes[1] << 8U; kept != 0; kept &= kept - 1) {
      const std::size_t found = row + std::countr_zero(kept);
      found_cells[total] = cells[found];
      found_rows[total++] = static_cast<std::int32_t>(found);
    }
  }
  return total;
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace homing {

std::span<const std::int32_t> ObstacleGrid::scan_cells(const ScanView& grid, const FlownRows& rows,
                                                       float radius, RowList& found,
                                                       RowList& cells) {
  return {found.data(),
          HOMING_DISPATCH(scan_kernel)(grid, rows, radius, found.data(), cells.data())};
}

std::span<const std::int32_t> ObstacleGrid::scan(const FlownRows& rows, float radius,
                                                 RowList& found) const {
  const ScanView grid{origin_, cells_, cells_per_metre_, margin_, occupied_.data()};
  RowList cells;
  const std::size_t near = scan_cells(grid, rows, radius, found, cells).size();

  // In a loop of their own, these cache misses overlap.
  std::array<std::span<const std::uint32_t>, kTileRows> lists;
  for (std::size_t i = 0; i < near; ++i) {
    lists[i] = listed_in(std::max(cells[i], 0));
    hwy::Prefetch(lists[i].data());
  }

  std::size_t kept = 0;
  for (std::size_t i = 0; i < near; ++i) {
    const glm::vec3 from = rows.from(found[i]);
    const glm::vec3 to = rows.position(found[i]);
    bool close = cells[i] == kSeveralCells;
    for (const std::uint32_t solid : lists[i]) {
      close |= bounds_[solid].meets(from, to, radius);
    }
    found[kept] = found[i];
    kept += close ? 1 : 0;
  }
  return {found.data(), kept};
}

}  // namespace homing
#endif
