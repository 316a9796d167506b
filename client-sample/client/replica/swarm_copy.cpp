#include "client/replica/swarm_copy.hpp"

#include <algorithm>
#include <cstring>

namespace homing {
namespace {

/// Calls `visit(column, bytes)` for each column that is kept, with its padding.
template <typename Visit>
void for_each_column(MissileRows& rows, Visit visit) {
  const std::size_t padded = (rows.size + kRowPadding - 1) / kRowPadding * kRowPadding;
  const auto each = [&](auto&... columns) {
    ((columns != nullptr ? visit(columns, padded * sizeof *columns) : void()), ...);
  };
  each(rows.x, rows.y, rows.z, rows.qx, rows.qy, rows.qz, rows.qw, rows.targets, rows.ids,
       rows.owners, rows.launched, rows.teams, rows.speeds, rows.chases, rows.ancestors);
}

}  // namespace

void SwarmCopy::assign(const Swarm& swarm) {
  const auto lines_of = [](std::size_t bytes) {
    return (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine);
  };

  size_ = swarm.size();
  weapons_.clear();
  std::size_t lines = 0;
  for (std::size_t weapon = 0; weapon < swarm.weapon_count(); ++weapon) {
    if (const MissileRows rows = swarm.rows(static_cast<WeaponIndex>(weapon)); rows.size > 0) {
      for_each_column(weapons_.emplace_back(rows),
                      [&](auto* /*column*/, std::size_t bytes) { lines += lines_of(bytes); });
    }
  }

  storage_.resize(std::max(storage_.size(), lines));
  CacheLine* next = storage_.data();
  for (MissileRows& rows : weapons_) {
    for_each_column(rows, [&]<typename T>(const T*& column, std::size_t bytes) {
      column = static_cast<const T*>(std::memcpy(next, column, bytes));
      next += lines_of(bytes);
    });
  }
}

std::optional<Missile> SwarmCopy::find(MissileId id) const {
  for (const MissileRows& rows : weapons_) {
    // A binary search that steps over removed rows, whose ids are in no order.
    for (std::size_t low = 0, high = rows.size; low < high;) {
      const std::size_t middle = (low + high) / 2;
      std::size_t row = middle;
      while (row < high && rows.removed(row)) {
        ++row;
      }
      if (row == high || rows.ids[row] > id) {
        high = middle;
      } else if (rows.ids[row] < id) {
        low = row + 1;
      } else {
        return rows.at(row);
      }
    }
  }
  return std::nullopt;
}

}  // namespace homing
