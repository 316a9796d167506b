#pragma once

// The first part of a block: how the ships moved.

#include "compact/field_layout.hpp"

namespace homing {

template <typename Bits>
class TrackLayout {
 public:
  using Fields = FieldLayout<Bits>;

  TrackLayout(Bits& bits, const BlockShape& shape, Block& block)
      : fields_(bits, shape), bits_(bits), shape_(shape), block_(block) {}

  void flags() {
    bits_.fixed(block_.restarts, 1);
    bits_.fixed(block_.anchors, 1);
    if (shape_.layout >= 2 && fields_.flag(block_.sweep.blocks > 0)) {
      fields_.below(block_.sweep.blocks, AnchorSweep::kMostBlocks);
      fields_.below(block_.sweep.place, block_.sweep.blocks);
    }
  }

  /// The flags, and each of `runs` as its slot and then `rest(run)`. Returns one more than the last
  /// slot.
  template <typename Run, typename Rest>
  std::uint64_t tracks(std::vector<Run>& runs, Rest rest) {
    flags();
    if constexpr (Bits::kReads) {
      bits_.length(runs);
    } else {
      std::uint64_t total = 0;
      for (const Run& run : runs) {
        total += slots_of(run);
      }
      bits_.natural(total, 0);
    }

    std::uint64_t next_slot = 0;
    std::uint64_t in_a_row = 0;
    for (std::size_t index = 0; index < runs.size(); index++) {
      if (in_a_row == 0) {
        std::uint64_t gap = index_of(runs[index].slot) - next_slot;
        bits_.natural(gap, 0);
        next_slot += gap;

        // Layout 2 says how many slots follow without a gap.
        if (shape_.layout >= 2) {
          in_a_row = Bits::kReads ? 0 : count_in_a_row(std::span(runs).subspan(index)) - 1;
          bits_.natural(in_a_row, 0);
          in_a_row++;
        }
      }
      if (!fields_.expect(next_slot < kMaxSlots)) {
        return 0;
      }
      runs[index].slot = static_cast<Slot>(next_slot);
      rest(runs[index]);
      next_slot += slots_of(runs[index]);
      in_a_row -= std::min(in_a_row, slots_of(runs[index]));
    }
    return next_slot;
  }

  std::uint64_t tracks() {
    return tracks(block_.runs, [this](TrackRun& each) { run(each); });
  }

  void run(TrackRun& run) {
    const bool is_ordinary = !run.starts && run.points == shape_.steps;
    const std::span turn_change(&run.turn_change, 1);

    // In layout 2 most runs are whole, and every number is within 1 of its prediction.
    if (shape_.layout >= 2 &&
        fields_.flag(is_ordinary && run.is_predicted && size_of(accelerations(run)) == Size::unit &&
                     size_of(turn_change) != Size::any)) {
      run.points = shape_.steps;
      run.is_predicted = true;
      state_before(run);
      units(place_accelerations(run));
      if (fields_.flag(run.turn_change != Attitude(0))) {
        units(turn_change);
      }
      return;
    }

    if (fields_.flag(is_ordinary)) {
      run.points = shape_.steps;
    } else {
      bits_.fixed(run.starts, 1);
      fields_.below(run.first_step, run.starts ? shape_.steps : 1);
      fields_.below(run.points, shape_.steps - run.first_step + 1);
    }
    if (shape_.layout >= 2) {
      bits_.fixed(run.is_predicted, 1);
    }
    state_before(run);
    vectors(place_accelerations(run));
    vectors(turn_change);
  }

 private:
  enum class Size : std::uint8_t { zero, unit, any };

  static std::uint64_t slots_of(const TrackRun& /*run*/) { return 1; }
  static std::uint64_t slots_of(const RunPick& pick) { return pick.count; }

  template <typename Run>
  static std::uint64_t count_in_a_row(std::span<Run> runs) {
    std::uint64_t count = 0;
    for (const Run& run : runs) {
      if (index_of(run.slot) != index_of(runs[0].slot) + count) {
        break;
      }
      count += slots_of(run);
    }
    return count;
  }

  template <typename Vector>
  static Size size_of(std::span<Vector> values) {
    std::uint64_t largest = 0;
    for (const Vector& value : values) {
      for (int i = 0; i < Vector::length(); i++) {
        largest = std::max(largest, zigzag(value[i]));
      }
    }
    return largest == 0 ? Size::zero : (largest <= zigzag(1) ? Size::unit : Size::any);
  }

  void state_before(TrackRun& run) {
    const AnchorSweep sweep = shape_.layout >= 2 ? block_.sweep : AnchorSweep{};
    const bool is_anchored = sweep.blocks > 0
                                 ? static_cast<int>(run.slot) % sweep.blocks == sweep.place
                                 : block_.anchors;
    if (!run.starts && !(is_anchored && run.points > 0)) {
      return;
    }
    TrackState& before = run.before;
    bits_.natural(before.ship, Fields::kShipIdOrder);
    bits_.natural(before.life, 0);
    fields_.vector(before.point, Fields::kAbsoluteOrder);
    rate(before.step);
    fields_.vector(before.attitude, Fields::kAbsoluteOrder - 3);
    rate(before.turn);
    fields_.expect(before.ship != ShipId::none);

    if (shape_.layout >= 2) {
      PathFilter& filter = before.filter;
      for (TrackPoint* part : {&filter.point_error, &filter.step_error, &filter.acceleration}) {
        rate(*part);
        fields_.expect(Fields::code_sum(*part) <= PathFilter::kLargestState);
      }
    }
  }

  template <typename Vector>
  void rate(Vector& value) {
    shape_.layout >= 2 ? vectors(std::span(&value, 1))
                       : fields_.vector(value, Fields::kAbsoluteOrder / 2);
  }

  std::span<TrackPoint> accelerations(const TrackRun& run) {
    return std::span(block_.accelerations).subspan(run.first_acceleration, run.points);
  }

  std::span<TrackPoint> place_accelerations(TrackRun& run) {
    if constexpr (Bits::kReads) {
      run.points = bits_.can_hold(run.points) ? run.points : 0;
      run.first_acceleration = block_.accelerations.size();
      block_.accelerations.resize(run.first_acceleration + run.points);
    }
    return accelerations(run);
  }

  /// With an order of their own, so the code suits a parked ship and a jinking jet alike.
  template <typename Vector>
  void vectors(std::span<Vector> values) {
    const Size size = size_of(values);
    if (shape_.layout >= 2 && fields_.flag(size != Size::any)) {
      if (fields_.flag(size == Size::unit)) {
        units(values);
      }
      return;
    }

    std::uint64_t sum = 0;
    if constexpr (!Bits::kReads) {
      for (const Vector& value : values) {
        sum += Fields::code_sum(value);
      }
    }
    const int chosen = fields_.order(Fields::order_for(sum, values.size() * Vector::length()));
    for (Vector& value : values) {
      fields_.vector(value, chosen);
    }
  }

  template <typename Vector>
  void units(std::span<Vector> values) {
    for (Vector& value : values) {
      for (int i = 0; i < Vector::length(); i++) {
        bits_.unit(value[i]);
      }
    }
  }

  Fields fields_;
  Bits& bits_;
  const BlockShape& shape_;
  Block& block_;
};

}  // namespace homing
