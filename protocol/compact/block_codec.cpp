// The layouts of a block. Each function runs for writing and for reading: see bits.hpp.

#include <cassert>
#include <glm/ext/vector_int4.hpp>

#include "compact/bits.hpp"
#include "compact/block.hpp"
#include "wire/convert.hpp"
#include "world/weapon_fields.hpp"

namespace homing {
namespace {

constexpr int kLargestOrder = 31;
constexpr int kAbsoluteOrder = 14;
constexpr int kShipIdOrder = 6;
constexpr int kAgeOrder = 8;
constexpr int kMuzzleOrder = 9;
constexpr int kNearIdOrder = 10;

/// A good order for codes that add up to `sum`.
int order_for(std::uint64_t sum, std::size_t codes) {
  const std::uint64_t mean = codes == 0 ? 0 : (sum + codes / 2) / codes;
  return std::clamp(bit_width(mean * 3 / 4) - (mean > 2 ? 1 : 0), 0, kLargestOrder);
}

template <typename Vector>
std::uint64_t code_sum(const Vector& vector) {
  std::uint64_t sum = 0;
  for (int i = 0; i < Vector::length(); i++) {
    sum += zigzag(vector[i]);
  }
  return sum;
}

MissileId& id_of(MissileId& id) {
  return id;
}

template <typename Item>
MissileId& id_of(Item& item) {
  return item.id;
}

template <typename Bits>
class BlockLayout {
 public:
  BlockLayout(Bits& bits, const BlockShape& shape, Block& block)
      : bits_(bits), shape_(shape), block_(block) {
    assert(shape.layout >= 1 && shape.layout <= kLayoutVersion);
  }

  void tracks() {
    bits_.fixed(block_.restarts, 1);
    bits_.fixed(block_.anchors, 1);
    bits_.length(block_.runs);

    std::uint64_t next_slot = 0;
    for (TrackRun& run : block_.runs) {
      std::uint64_t gap = index_of(run.slot) - next_slot;
      bits_.natural(gap, 0);
      next_slot += gap + 1;
      if (!expect(next_slot <= kMaxSlots)) {
        return;
      }
      run.slot = static_cast<Slot>(next_slot - 1);
      track_run(run);
    }
    slots_ = next_slot;
  }

  void missiles() {
    by_id(block_.evictions, [](MissileId&) {});
    by_id(block_.retargets, [&](BlockRetarget& retarget) {
      below(retarget.step, shape_.steps);
      optional_slot(retarget.target);
    });
    ends();
    launches();
    by_id(block_.full_states, [&](Missile& missile) { full_state(missile); });
    if (shape_.layout >= 2) {
      splits();
      relocks();
    }

    bool has_checksum = block_.checksum.has_value();
    bits_.fixed(has_checksum, 1);
    if (has_checksum) {
      std::uint32_t checksum = block_.checksum.value_or(0);
      bits_.fixed(checksum, 32);
      block_.checksum = checksum;
    }
  }

 private:
  void track_run(TrackRun& run) {
    bool ordinary = !run.starts && run.points == shape_.steps;
    bits_.fixed(ordinary, 1);
    if (ordinary) {
      run.points = shape_.steps;
    } else {
      bits_.fixed(run.starts, 1);
      below(run.first_step, run.starts ? shape_.steps : 1);
      below(run.points, shape_.steps - run.first_step + 1);
    }

    if (run.starts || (block_.anchors && run.points > 0)) {
      bits_.natural(run.before.ship, kShipIdOrder);
      bits_.natural(run.before.life, 0);
      vector(run.before.point, kAbsoluteOrder);
      vector(run.before.step, kAbsoluteOrder / 2);
      vector(run.before.attitude, kAbsoluteOrder - 3);
      vector(run.before.turn, kAbsoluteOrder / 2);
      expect(run.before.ship != ShipId::none);
    }

    if constexpr (Bits::kReads) {
      run.points = bits_.can_hold(run.points) ? run.points : 0;
      run.first_acceleration = block_.accelerations.size();
      block_.accelerations.resize(run.first_acceleration + run.points);
    }
    vectors(std::span(block_.accelerations).subspan(run.first_acceleration, run.points));
    vectors(std::span(&run.turn_change, 1));
  }

  void ends() {
    std::uint64_t sum = 0;
    std::size_t hits = 0;
    for (const BlockEnd& end : block_.ends) {
      sum += end.type == EventType::hit ? code_sum(end.place) : 0;
      hits += end.type == EventType::hit ? 1 : 0;
    }
    const int offset_order = order(order_for(sum, 3 * hits));

    by_id(block_.ends, [&](BlockEnd& end) {
      below(end.step, shape_.steps);
      optional_slot(end.ship);
      if (end.ship != Slot::none) {
        vector(end.place, offset_order);
        return;
      }
      bool blocked = end.type == EventType::blocked;
      bits_.fixed(blocked, 1);
      end.type = blocked ? EventType::blocked : EventType::detonated;
      if (!blocked && is_added(end.interceptor != ShipId::none)) {
        end.type = EventType::intercepted;
        bits_.natural(end.interceptor, kShipIdOrder);
      }
      vector(end.place, kAbsoluteOrder);
    });
  }

  void launches() {
    int step = 0;
    by_id(block_.launches, [&](BlockLaunch& launch) {
      std::uint64_t ticks_on = launch.step - step;
      bits_.natural(ticks_on, 0);
      step += expect(ticks_on < static_cast<std::uint64_t>(shape_.steps - step))
                  ? static_cast<int>(ticks_on)
                  : 0;
      launch.step = step;

      optional_slot(launch.owner_slot);
      if (launch.owner_slot == Slot::none) {
        bits_.natural(launch.owner, kShipIdOrder);
        vector(launch.origin, kAbsoluteOrder);
        added_vector(launch.owner_step, kAbsoluteOrder / 2);
      }
      optional_slot(launch.target);
      below(launch.weapon, shape_.weapons);
      bits_.fixed(launch.aim, 32);
      added_vector(launch.muzzle, kMuzzleOrder);
      if (launch.target == Slot::none) {
        added_id(launch.target_missile, launch.id);
      }
    });
  }

  void splits() {
    // Children are numbered as they are made, so those of one block are near each other.
    MissileId near = block_.launches.empty() ? MissileId::none : block_.launches.front().id;
    by_id(block_.splits, [&](BlockSplit& split) {
      below(split.step, shape_.steps);
      id_near(split.first_child, near, 4);
      bits_.natural(split.children, 1);
      near = split.first_child;
      expect(split.children >= 0 && split.children <= kMaxChildren);
    });
  }

  void relocks() {
    by_id(block_.relocks, [&](BlockRetarget& relock) {
      below(relock.step, shape_.steps);
      optional_slot(relock.target);
      if (relock.target == Slot::none) {
        added_id(relock.flare, relock.id);
      }
    });
  }

  // The pose goes whole: a target nearly astern tips a missile left or right on its last bit.
  void full_state(Missile& missile) {
    auto age = static_cast<std::uint16_t>(shape_.last_tick - missile.launched);
    bits_.natural(age, kAgeOrder);
    missile.launched = shape_.last_tick - age;

    bits_.natural(missile.owner, kShipIdOrder);
    optional_slot(missile.target);
    below(missile.weapon, shape_.weapons);

    glm::vec3& p = missile.pose.position;
    glm::quat& q = missile.pose.rotation;
    for (float* part : {&p.x, &p.y, &p.z, &q.x, &q.y, &q.z, &q.w}) {
      exact(*part);
    }
    if (is_added(missile.speed != 0)) {
      exact(missile.speed);
    }
    if (missile.target == Slot::none) {
      added_id(missile.target_missile, missile.id);
    }
    added_id(missile.ancestor, missile.id);
    expect(is_plausible(missile.pose) && missile.speed >= 0 && missile.speed <= kFastestMissile);
  }

  void exact(float& value) {
    auto raw = std::bit_cast<std::uint32_t>(value);
    bits_.fixed(raw, 32);
    value = std::bit_cast<float>(raw);
  }

  /// Layout 2 puts a bit before each thing that it adds, which says whether that follows.
  bool is_added(bool follows) {
    assert(Bits::kReads || shape_.layout >= 2 || !follows);
    if (shape_.layout >= 2) {
      bits_.fixed(follows, 1);
    }
    return follows;
  }

  void added_vector(TrackPoint& value, int code_order) {
    if (is_added(value != TrackPoint(0))) {
      vector(value, code_order);
    }
  }

  void added_id(MissileId& id, MissileId near) {
    if (is_added(id != MissileId::none)) {
      id_near(id, near, kNearIdOrder);
    }
  }

  void id_near(MissileId& id, MissileId near, int code_order) {
    const auto from = static_cast<std::uint64_t>(near);
    std::uint64_t code = zigzag(static_cast<std::int64_t>(static_cast<std::uint64_t>(id) - from));
    bits_.natural(code, code_order);
    id = MissileId{from + static_cast<std::uint64_t>(unzigzag(code))};
    expect(id != MissileId::none && bit_width(static_cast<std::uint64_t>(id)) <= kMaxFieldBits);
  }

  /// A list in rising order of id: the first id whole, and then the gaps.
  template <typename Item, typename Rest>
  void by_id(std::vector<Item>& items, Rest rest) {
    bits_.length(items);
    if (items.empty()) {
      return;
    }

    // Only a retarget can happen to one missile twice.
    constexpr std::uint64_t kStride = std::is_same_v<Item, BlockRetarget> ? 0 : 1;
    auto next = static_cast<std::uint64_t>(id_of(items.front()));
    const std::uint64_t gaps =
        static_cast<std::uint64_t>(id_of(items.back())) - next - kStride * (items.size() - 1);
    const int gap_order = order(order_for(gaps, items.size()));
    bits_.natural(next, kAbsoluteOrder);

    for (Item& item : items) {
      std::uint64_t gap = static_cast<std::uint64_t>(id_of(item)) - next;
      bits_.natural(gap, gap_order);
      next += gap + kStride;
      if (!expect(bit_width(next) <= kMaxFieldBits)) {
        return;
      }
      id_of(item) = MissileId{next - kStride};
      rest(item);
    }
  }

  /// With an order of their own, so the code suits a parked ship and a jinking jet alike.
  template <typename Vector>
  void vectors(std::span<Vector> values) {
    std::uint64_t sum = 0;
    if constexpr (!Bits::kReads) {
      for (const Vector& value : values) {
        sum += code_sum(value);
      }
    }
    const int chosen = order(order_for(sum, values.size() * Vector::length()));
    for (Vector& value : values) {
      vector(value, chosen);
    }
  }

  template <typename Vector>
  void vector(Vector& value, int code_order) {
    for (int i = 0; i < Vector::length(); i++) {
      bits_.integer(value[i], code_order);
    }
  }

  /// Sends the writer's choice, and returns it at both ends.
  int order(int choice) {
    std::uint64_t sent = choice;
    bits_.natural(sent, 1);
    return expect(sent <= kLargestOrder) ? static_cast<int>(sent) : 0;
  }

  /// None, or a slot up to that of the block's last run.
  void optional_slot(Slot& slot) {
    int number = static_cast<int>(slot) + 1;
    below(number, slots_ + 1);
    slot = static_cast<Slot>(number - 1);
  }

  /// In as few bits as the limit needs, which may be none.
  template <typename Value>
  void below(Value& value, std::uint64_t limit) {
    if (expect(limit > 0)) {
      bits_.fixed(value, bit_width(limit - 1));
    }
    if (!expect(static_cast<std::uint64_t>(value) < limit)) {
      value = 0;
    }
  }

  bool expect(bool condition) {
    if constexpr (Bits::kReads) {
      if (!condition) {
        bits_.fail();
      }
    }
    return condition;
  }

  Bits& bits_;
  const BlockShape& shape_;
  Block& block_;
  std::uint64_t slots_ = 0;
};

}  // namespace

void Block::clear() {
  restarts = false;
  anchors = false;
  runs.clear();
  accelerations.clear();
  evictions.clear();
  retargets.clear();
  ends.clear();
  launches.clear();
  full_states.clear();
  checksum.reset();
  splits.clear();
  relocks.clear();
}

std::size_t write_block(Block& block, const BlockShape& shape, std::vector<std::uint8_t>& bytes) {
  BitWriter bits(bytes);
  BlockLayout layout(bits, shape, block);
  layout.tracks();
  const std::size_t track_bytes = bits.bytes_written();
  layout.missiles();
  bits.finish();
  return track_bytes;
}

bool read_block(Bytes bytes, const BlockShape& shape, Block& block) {
  block.clear();
  BitReader bits(bytes);
  BlockLayout layout(bits, shape, block);
  layout.tracks();
  layout.missiles();
  return !bits.failed();
}

BlockFlags read_block_flags(Bytes bytes) {
  BlockFlags flags;
  BitReader bits(bytes);
  bits.fixed(flags.restarts, 1);
  bits.fixed(flags.anchors, 1);
  return flags;
}

bool read_block_tracks(Bytes bytes, const BlockShape& shape, Block& block) {
  block.clear();
  BitReader bits(bytes);
  BlockLayout(bits, shape, block).tracks();
  return !bits.failed();
}

}  // namespace homing
