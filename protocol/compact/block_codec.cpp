// The layouts of a block: its tracks, and then what happened to missiles. Each function runs for
// writing and for reading: see bits.hpp.

#include "compact/block.hpp"
#include "compact/track_layout.hpp"
#include "wire/convert.hpp"
#include "world/weapon_fields.hpp"

namespace homing {
namespace {

constexpr int kAgeOrder = 8;
constexpr int kMuzzleOrder = 9;
constexpr int kNearIdOrder = 10;

/// More than any weapon may fire at once.
constexpr std::size_t kMaxSalvo = 1 << 16;

MissileId& id_of(MissileId& id) {
  return id;
}

template <typename Item>
MissileId& id_of(Item& item) {
  return item.id;
}

MissileId id_after(MissileId id, std::uint64_t gap) {
  return MissileId{static_cast<std::uint64_t>(id) + gap};
}

/// Whether two launches are of one shot, and `gap` apart in it.
bool is_same_shot(const BlockLaunch& first, const BlockLaunch& later, std::size_t gap) {
  return later.id == id_after(first.id, gap) &&
         later.salvo == SalvoPlace{first.salvo->aim, first.salvo->index + static_cast<int>(gap)} &&
         later.aim_error == first.aim_error && later.step == first.step &&
         later.weapon == first.weapon && later.owner_slot == first.owner_slot &&
         later.owner == first.owner && later.origin == first.origin &&
         later.owner_step == first.owner_step;
}

/// How many of `launches` differ from the first only in their place in its salvo.
std::size_t count_alike(std::span<const BlockLaunch> launches) {
  const BlockLaunch& first = launches.front();
  std::size_t count = 1;
  while (first.salvo && count < launches.size() && is_same_shot(first, launches[count], count) &&
         launches[count].target == first.target && launches[count].muzzle == first.muzzle &&
         launches[count].target_missile == first.target_missile) {
    count++;
  }
  return count;
}

template <typename Bits>
class MissileLayout {
 public:
  using Fields = FieldLayout<Bits>;

  /// Every slot is below `slots`. Layout 2 writes `picks` of `launches`, in place of the block's.
  MissileLayout(Bits& bits, const BlockShape& shape, Block& block, std::uint64_t slots,
                std::span<const BlockLaunch> launches = {}, std::span<const LaunchPick> picks = {})
      : fields_(bits, shape),
        bits_(bits),
        shape_(shape),
        block_(block),
        slots_(slots),
        launches_(launches),
        picks_(picks) {}

  void missiles() {
    by_id(block_.evictions, [](MissileId&) {});
    by_id(block_.retargets,
          [&](BlockRetarget& retarget) { step_and_ship(retarget.step, retarget.target); });
    ends();
    shape_.layout >= 2 ? salvos() : launches();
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
  static constexpr int kAbsoluteOrder = Fields::kAbsoluteOrder;
  static constexpr int kShipIdOrder = Fields::kShipIdOrder;

  void ends() {
    std::uint64_t sum = 0;
    std::size_t hits = 0;
    for (const BlockEnd& end : block_.ends) {
      sum += end.type == EventType::hit ? Fields::code_sum(end.place) : 0;
      hits += end.type == EventType::hit ? 1 : 0;
    }
    const int offset_order = fields_.order(Fields::order_for(sum, 3 * hits));

    by_id(block_.ends, [&](BlockEnd& end) {
      step_and_ship(end.step, end.ship);
      if (end.ship != Slot::none) {
        fields_.vector(end.place, offset_order);
        return;
      }
      bool blocked = end.type == EventType::blocked;
      bits_.fixed(blocked, 1);
      end.type = blocked ? EventType::blocked : EventType::detonated;
      if (!blocked && is_added(end.interceptor != ShipId::none)) {
        end.type = EventType::intercepted;
        bits_.natural(end.interceptor, kShipIdOrder);
      }
      fields_.vector(end.place, kAbsoluteOrder);
    });
  }

  /// Layout 1.
  void launches() {
    int step = 0;
    by_id(block_.launches, [&](BlockLaunch& launch) {
      later_step(launch.step, step);
      step = launch.step;
      optional_slot(launch.owner_slot);
      if (launch.owner_slot == Slot::none) {
        untracked_owner(launch);
      }
      optional_slot(launch.target);
      fields_.below(launch.weapon, shape_.weapons);
      bits_.fixed(launch.aim, 32);
      assert(launch.muzzle == TrackPoint(0) && launch.target_missile == MissileId::none);
    });
  }

  struct Group {
    BlockLaunch first;
    std::size_t count = 0;
  };

  [[nodiscard]] Group group_of(LaunchPick pick) const {
    Group group{launches_[pick.first], pick.count};
    group.first.owner_slot = pick.has_owner ? group.first.owner_slot : Slot::none;
    return group;
  }

  /// Layout 2 sends launches that are alike as one, and each such group as it differs from the
  /// last.
  void salvos() {
    std::uint64_t total = 0;
    for (const LaunchPick pick : picks_) {
      total += pick.count;
    }
    bits_.natural(total, 0);
    if (total == 0 || !fields_.expect(total <= kMaxListBytes / sizeof(BlockLaunch))) {
      return;
    }
    Group last{.first = {.id = Bits::kReads ? MissileId::none : launches_[picks_[0].first].id,
                         .salvo = SalvoPlace{}}};
    bits_.natural(last.first.id, kAbsoluteOrder);
    first_launched_ = last.first.id;
    owner_order_ = fields_.order(best_owner_order());
    aim_order_ = fields_.order(best_aim_order());

    for (std::size_t done = 0, groups = 0; done < total; done += last.count) {
      Group group =
          Bits::kReads ? Group{.first = {.salvo = SalvoPlace{}}} : group_of(picks_[groups++]);
      salvo(group, last);
      last = group;

      if constexpr (Bits::kReads) {
        if (!fields_.expect(!bits_.failed() && group.count > 0 && group.count <= total - done)) {
          return;
        }
        for (std::size_t index = 0; index < group.count; index++) {
          block_.launches.push_back(group.first);
          group.first.id = group.first.id + 1;
          group.first.salvo->index++;
        }
      }
    }
  }

  void salvo(Group& group, const Group& last) {
    BlockLaunch& launch = group.first;
    const MissileId next_id = id_after(last.first.id, last.count);
    const bool is_tracked = launch.owner_slot != Slot::none;

    if (fields_.flag(launch.id == next_id && launch.step == last.first.step &&
                     launch.weapon == last.first.weapon && launch.salvo->index == 0 && is_tracked &&
                     group.count == last.count && launch.muzzle == TrackPoint(0) &&
                     launch.target_missile == MissileId::none)) {
      launch.id = next_id;
      launch.step = last.first.step;
      launch.weapon = last.first.weapon;
      group.count = last.count;
      tracked_owner(launch, last);
      shot_aim(launch);
      optional_slot(launch.target);
      return;
    }

    if (fields_.flag(is_same_shot(last.first, launch, last.count))) {
      if constexpr (Bits::kReads) {
        launch = last.first;
        launch.id = next_id;
        launch.salvo->index += static_cast<int>(last.count);
        launch.muzzle = TrackPoint(0);
        launch.target_missile = MissileId::none;
      }
    } else {
      std::uint64_t gap =
          static_cast<std::uint64_t>(launch.id) - static_cast<std::uint64_t>(next_id);
      bits_.natural(gap, 0);
      launch.id = id_after(next_id, gap);
      later_step(launch.step, last.first.step);
      fields_.below(launch.weapon, shape_.weapons);
      bits_.natural(launch.salvo->index, 0);
      fields_.flag(is_tracked) ? tracked_owner(launch, last) : untracked_owner(launch);
      shot_aim(launch);
    }

    std::uint64_t more = group.count - 1;
    bits_.natural(more, 0);
    group.count = more + 1;
    fields_.expect(launch.salvo->index >= 0 && launch.salvo->index + group.count <= kMaxSalvo &&
                   bit_width(static_cast<std::uint64_t>(launch.id)) < kMaxFieldBits);
    optional_slot(launch.target);
    added_vector(launch.muzzle, kMuzzleOrder);
    if (launch.target == Slot::none) {
      added_id(launch.target_missile, launch.id);
    }
  }

  void later_step(int& step, int earlier) {
    std::uint64_t ticks_on = step - earlier;
    bits_.natural(ticks_on, 0);
    const bool fits = fields_.expect(ticks_on < static_cast<std::uint64_t>(shape_.steps - earlier));
    step = earlier + (fits ? static_cast<int>(ticks_on) : 0);
  }

  /// Ships fire in turn within a tick, so the way round the slots to the next one is short.
  [[nodiscard]] std::uint64_t slots_between(Slot from, Slot to) const {
    const std::int64_t gap = std::int64_t{static_cast<int>(to)} - static_cast<int>(from) - 1;
    return gap < 0 ? gap + slots_ : gap;
  }

  [[nodiscard]] int best_owner_order() const {
    std::uint64_t sum = 0;
    std::size_t shots = 0;
    Slot last = Slot::none;
    for (const LaunchPick pick : picks_) {
      const BlockLaunch& launch = launches_[pick.first];
      if (pick.has_owner && launch.owner_slot != Slot::none && launch.salvo->index == 0) {
        sum += slots_between(std::exchange(last, launch.owner_slot), launch.owner_slot);
        shots++;
      }
    }
    return Fields::order_for(sum, shots);
  }

  void tracked_owner(BlockLaunch& launch, const Group& last) {
    std::uint64_t gap = slots_between(last.first.owner_slot, launch.owner_slot);
    bits_.natural(gap, owner_order_);
    if (fields_.expect(gap < slots_)) {
      launch.owner_slot = static_cast<Slot>((index_of(last.first.owner_slot) + 1 + gap) % slots_);
    }
  }

  [[nodiscard]] int best_aim_order() const {
    std::uint64_t sum = 0;
    std::size_t codes = 0;
    for (const LaunchPick pick : picks_) {
      if (const auto& error = launches_[pick.first].aim_error) {
        sum += pick.count * Fields::code_sum(*error);
        codes += std::size_t{2} * pick.count;
      }
    }
    return Fields::order_for(sum / 2, codes);  // Most errors are well below the mean.
  }

  void shot_aim(BlockLaunch& launch) {
    if (launch.owner_slot != Slot::none && fields_.flag(launch.aim_error.has_value())) {
      glm::ivec2 error = launch.aim_error.value_or(glm::ivec2(0));
      fields_.vector(error, aim_order_);
      launch.aim_error = error;
    } else {
      bits_.fixed(launch.salvo->aim, 32);
    }
  }

  void untracked_owner(BlockLaunch& launch) {
    bits_.natural(launch.owner, kShipIdOrder);
    fields_.vector(launch.origin, kAbsoluteOrder);
    added_vector(launch.owner_step, kAbsoluteOrder / 2);
  }

  void splits() {
    // Children are numbered as they are made, so those of one block are near each other.
    MissileId near = first_launched_;
    by_id(block_.splits, [&](BlockSplit& split) {
      fields_.below(split.step, shape_.steps);
      id_near(split.first_child, near, 4);
      bits_.natural(split.children, 1);
      near = split.first_child;
      fields_.expect(split.children >= 0 && split.children <= kMaxChildren);
    });
  }

  void relocks() {
    by_id(block_.relocks, [&](BlockRetarget& relock) {
      fields_.below(relock.step, shape_.steps);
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
    fields_.below(missile.weapon, shape_.weapons);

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
    fields_.expect(is_plausible(missile.pose) && missile.speed >= 0 &&
                   missile.speed <= kFastestMissile);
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
      fields_.vector(value, code_order);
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
    fields_.expect(id != MissileId::none &&
                   bit_width(static_cast<std::uint64_t>(id)) <= kMaxFieldBits);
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
    const int gap_order = fields_.order(Fields::order_for(gaps, items.size()));
    bits_.natural(next, kAbsoluteOrder);

    for (Item& item : items) {
      std::uint64_t gap = static_cast<std::uint64_t>(id_of(item)) - next;
      bits_.natural(gap, gap_order);
      next += gap + kStride;
      if (!fields_.expect(bit_width(next) <= kMaxFieldBits)) {
        return;
      }
      id_of(item) = MissileId{next - kStride};
      rest(item);
    }
  }

  /// A salvo's missiles often turn on one ship, or hit it, together. Layout 2 says so in a bit.
  void step_and_ship(int& step, Slot& ship) {
    if (shape_.layout >= 2 && fields_.flag(step == last_step_ && ship == last_ship_)) {
      step = last_step_;
      ship = last_ship_;
      return;
    }
    fields_.below(step, shape_.steps);
    optional_slot(ship);
    last_step_ = step;
    last_ship_ = ship;
  }

  /// None, or a slot up to that of the block's last run.
  void optional_slot(Slot& slot) {
    int number = static_cast<int>(slot) + 1;
    fields_.below(number, slots_ + 1);
    slot = static_cast<Slot>(number - 1);
  }

  Fields fields_;
  Bits& bits_;
  const BlockShape& shape_;
  Block& block_;
  std::uint64_t slots_;
  std::span<const BlockLaunch> launches_;
  std::span<const LaunchPick> picks_;
  MissileId first_launched_ = MissileId::none;
  int owner_order_ = 0;
  int aim_order_ = 0;
  int last_step_ = 0;
  Slot last_ship_ = Slot::none;
};

}  // namespace

void Block::clear() {
  restarts = false;
  anchors = false;
  sweep = {};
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

void predict_runs(Block& block) {
  for (TrackRun& run : block.runs) {
    const auto accelerations =
        std::span(block.accelerations).subspan(run.first_acceleration, run.points);
    run.is_predicted = std::ranges::all_of(accelerations, PathFilter::is_gentle);
    if (!run.is_predicted) {
      continue;
    }
    PathFilter filter = run.before.filter;
    for (TrackPoint& acceleration : accelerations) {
      const TrackPoint predicted = filter.predict();
      filter.update(acceleration);
      acceleration -= predicted;
    }
    run.turn_change -= predict_turn_change(run.before.attitude, run.before.turn);
  }
}

void list_salvos(std::span<const BlockLaunch> launches, std::vector<LaunchPick>& salvos) {
  salvos.clear();
  for (std::uint32_t first = 0; first < launches.size(); first += salvos.back().count) {
    salvos.push_back({first, static_cast<std::uint32_t>(count_alike(launches.subspan(first)))});
  }
}

std::size_t write_block(Block& block, const BlockShape& shape, std::vector<std::uint8_t>& bytes) {
  std::vector<LaunchPick> salvos;
  if (shape.layout >= 2) {
    list_salvos(block.launches, salvos);
  }
  BitWriter bits(bytes);
  const std::uint64_t slots = TrackLayout(bits, shape, block).tracks();
  const std::size_t track_bytes = bits.bytes_written();
  MissileLayout(bits, shape, block, slots, block.launches, salvos).missiles();
  bits.finish();
  return track_bytes;
}

void BlockCutter::reset(Block& whole, const BlockShape& shape) {
  whole_ = &whole;
  shape_ = shape;
  for (std::vector<Coded>& by_slot : coded_) {
    by_slot.assign(whole.runs.empty() ? 0 : index_of(whole.runs.back().slot) + 1, {});
  }
  pool_.clear();

  // Runs of slots in a row lie here as they will in any block, with whatever is between them.
  BitWriter bits(scratch_);
  TrackLayout layout(bits, shape, whole);
  layout.tracks(whole.runs, [&](TrackRun& run) {
    Coded& coded = coded_[RunPick::as_it_is][index_of(run.slot)];
    coded.begin = static_cast<std::uint32_t>(bits.bits_written());
    layout.run(run);
    coded.end = static_cast<std::uint32_t>(bits.bits_written());
  });
  add_to_pool(bits);
}

void BlockCutter::add_to_pool(BitWriter& bits) {
  bits.finish();
  pool_.insert(pool_.end(), scratch_.begin(), scratch_.end());
  pool_.resize(pool_.size() + sizeof(std::uint64_t));
}

void BlockCutter::encode(RunPick pick) {
  TrackRun run;  // One without points ends the track.
  if (pick.form == RunPick::starts) {
    run = *std::ranges::lower_bound(whole_->runs, pick.slot, {}, &TrackRun::slot);
    run.starts = true;
  }
  BitWriter bits(scratch_);
  TrackLayout(bits, shape_, *whole_).run(run);
  const auto begin = static_cast<std::uint32_t>(8 * pool_.size());
  coded_[pick.form][index_of(pick.slot)] = {
      begin, begin + static_cast<std::uint32_t>(bits.bits_written())};
  add_to_pool(bits);
}

void BlockCutter::write_block(BlockPicks& picks, Block& rest, std::vector<std::uint8_t>& bytes) {
  assert(rest.anchors == whole_->anchors && rest.sweep == whole_->sweep);
  BitWriter bits(bytes);
  const std::uint64_t slots = TrackLayout(bits, shape_, rest).tracks(picks.runs, [&](RunPick pick) {
    const Coded* coded = &coded_[pick.form][index_of(pick.slot)];
    if (coded->end == 0) {
      encode(pick);
    }
    bits.copy(pool_, coded->begin, coded[pick.count - 1].end);
  });

  // Layout 1 sends each launch apart.
  rest.launches.clear();
  for (const LaunchPick pick : shape_.layout == 1 ? picks.launches : std::span<LaunchPick>()) {
    for (BlockLaunch launch : std::span(whole_->launches).subspan(pick.first, pick.count)) {
      launch.owner_slot = pick.has_owner ? launch.owner_slot : Slot::none;
      rest.launches.push_back(launch);
    }
  }
  MissileLayout(bits, shape_, rest, slots, whole_->launches, picks.launches).missiles();
  bits.finish();
}

bool read_block(Bytes bytes, const BlockShape& shape, Block& block) {
  block.clear();
  BitReader bits(bytes);
  const std::uint64_t slots = TrackLayout(bits, shape, block).tracks();
  MissileLayout(bits, shape, block, slots).missiles();
  return !bits.failed();
}

BlockFlags read_block_flags(Bytes bytes, const BlockShape& shape) {
  Block block;
  BitReader bits(bytes);
  TrackLayout(bits, shape, block).flags();
  return {block.restarts, block.anchors, block.sweep};
}

bool read_block_tracks(Bytes bytes, const BlockShape& shape, Block& block) {
  block.clear();
  BitReader bits(bytes);
  TrackLayout(bits, shape, block).tracks();
  return !bits.failed();
}

}  // namespace homing
