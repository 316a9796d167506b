#pragma once

// A block is one snapshot interval of the compact stream: how the ships moved, and which missiles
// began and ended. It says nothing of how missiles moved, which the client computes.
//
// A block can be read without the ones before it, so a client can fly on past a lost one. Its parts
// apply in this order:
//
//   restart, evictions
//   for each tick (a `step`, from 0):  tracks, retargets, flight, ends, splits, expiry, launches,
//                                      relocks
//   full_states, checksum
//
// Layout 2 adds what is marked for it here, and takes fewer bits for tracks and launches.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "compact/track_prediction.hpp"
#include "homing/world.hpp"
#include "motion/swarm.hpp"
#include "wire/bytes.hpp"
#include "world/track.hpp"

namespace homing {

class BitWriter;

/// Enough to predict a ship's next point and next attitude: each is expected to change as it last
/// did, and only the difference from that is sent.
struct TrackState {
  ShipId ship = ShipId::none;
  std::uint32_t life = 0;
  TrackPoint point{0};
  TrackPoint step{0};  ///< Over the last tick.
  Attitude attitude{0};
  Attitude turn{0};     ///< Over the last block.
  PathFilter filter{};  ///< Layout 2.

  bool operator==(const TrackState&) const = default;
};

/// One track's part of a block. If its points stop short of the block's end, the track ends there.
struct TrackRun {
  Slot slot = Slot::none;
  bool starts = false;  ///< The client does not have this track yet, so `before` is sent.
  TrackState before;
  int first_step = 0;
  int points = 0;
  std::size_t first_acceleration = 0;  ///< In Block::accelerations, which has one for each point.
  Attitude turn_change{0};

  /// Layout 2: the accelerations and `turn_change` are differences from their predictions.
  bool is_predicted = false;

  bool operator==(const TrackRun&) const = default;
};

struct BlockLaunch {
  MissileId id = MissileId::none;
  int step = 0;
  Slot owner_slot = Slot::none;  ///< none if the client lacks it: `owner` and `origin` are sent.
  ShipId owner = ShipId::none;
  TrackPoint origin{0};
  Slot target = Slot::none;
  WeaponIndex weapon = 0;
  Aim aim{};

  // Layout 2.
  TrackPoint muzzle{0};
  TrackPoint owner_step{0};  ///< Sent like `origin`. Zero for a weapon that inherits nothing.
  MissileId target_missile = MissileId::none;
  std::optional<SalvoPlace> salvo{};  ///< Sent in place of `aim`, which follows from it.

  /// With an `owner_slot`, sent in place of the salvo's aim: that less PathFilter::predict_aim.
  std::optional<glm::ivec2> aim_error{};

  bool operator==(const BlockLaunch&) const = default;
};

struct BlockRetarget {
  MissileId id = MissileId::none;
  int step = 0;
  Slot target = Slot::none;
  MissileId flare = MissileId::none;  ///< Only in a relock, in place of `target`.

  bool operator==(const BlockRetarget&) const = default;
};

/// The client makes the children from the parent's own state.
struct BlockSplit {
  MissileId id = MissileId::none;
  int step = 0;
  MissileId first_child = MissileId::none;
  int children = 0;

  bool operator==(const BlockSplit&) const = default;
};

/// A hit, blocked, detonated or, in layout 2, intercepted missile. Expiry follows from the launch,
/// and is not sent.
struct BlockEnd {
  MissileId id = MissileId::none;
  int step = 0;
  EventType type = EventType::hit;
  Slot ship = Slot::none;  ///< The one that was hit.
  glm::ivec3 place{0};     ///< For a hit, its offset in offset units. Otherwise a track point.
  ShipId interceptor = ShipId::none;  ///< The owner of the missile that intercepted it.

  bool operator==(const BlockEnd&) const = default;
};

/// Layout 2 spreads a crowded room's anchors over several blocks in a row, since one block with
/// them all would hold up those behind it. The first of them has `Block::anchors`.
struct AnchorSweep {
  static constexpr int kMostBlocks = 256;

  int blocks = 0;  ///< 0 if this block is in no sweep.
  int place = 0;   ///< It anchors the slots that leave this remainder when divided by `blocks`.

  bool operator==(const AnchorSweep&) const = default;
};

/// Runs are ordered by slot, and the other lists by missile id.
struct Block {
  bool restarts = false;  ///< Forget every ship and missile first.
  bool anchors = false;   ///< Every run with points has its `before`, so a reader can start here.
  std::vector<TrackRun> runs;
  std::vector<TrackPoint> accelerations;  ///< Second differences of the tracks.
  std::vector<MissileId> evictions;
  std::vector<BlockRetarget> retargets;
  std::vector<BlockEnd> ends;
  std::vector<BlockLaunch> launches;
  std::vector<Missile> full_states;       ///< Already in flight, as they are at the block's end.
  std::optional<std::uint32_t> checksum;  ///< Of all the client's missiles, at the block's end.

  // Layout 2.
  AnchorSweep sweep;
  std::vector<BlockSplit> splits;
  std::vector<BlockRetarget> relocks;  ///< Retargets at the end of their tick.

  bool operator==(const Block&) const = default;

  /// Keeps the storage.
  void clear();
};

/// What both ends know about a block without reading it.
struct BlockShape {
  Tick last_tick{};
  int steps = 0;
  std::size_t weapons = 0;
  std::uint32_t layout = kFirstVersions.layout;
};

/// For layout 2: turns each gentle run into differences from its predictions. Every run must have
/// its `before`.
void predict_runs(Block& block);

/// Replaces `bytes`, and returns how many of them the tracks took. `block` is not changed.
std::size_t write_block(Block& block, const BlockShape& shape, std::vector<std::uint8_t>& bytes);

/// How a block for part of a room carries some of the room's tracks.
struct RunPick {
  enum Form : std::uint8_t { as_it_is, starts, stops };

  Slot slot = Slot::none;
  Form form = as_it_is;
  std::uint8_t count = 1;  ///< Slots in a row. More than one only `as_it_is`.
};

/// Some of a block's launches, in a row, that differ only in their place in one salvo.
struct LaunchPick {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  bool has_owner = true;  ///< False if the client lacks the owner's track.
};

/// Replaces `salvos` with as few as cover `launches`.
void list_salvos(std::span<const BlockLaunch> launches, std::vector<LaunchPick>& salvos);

/// What a block for part of a room takes from the room's.
struct BlockPicks {
  std::vector<RunPick> runs;         ///< By rising slot.
  std::vector<LaunchPick> launches;  ///< By rising id.
};

/// Writes blocks for parts of a room. A run's bits depend on nothing else in its block, so each is
/// encoded once and then only copied.
class BlockCutter {
 public:
  /// `whole` is not changed, and must stay as it is until the next reset.
  void reset(Block& whole, const BlockShape& shape);
  [[nodiscard]] const BlockShape& shape() const { return shape_; }

  /// As the free write_block, with `picks` in place of the runs and launches of `rest`.
  void write_block(BlockPicks& picks, Block& rest, std::vector<std::uint8_t>& bytes);

 private:
  /// Where a run lies in `pool_`, in bits.
  struct Coded {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;  ///< 0 until it is needed.
  };

  void add_to_pool(BitWriter& bits);
  void encode(RunPick pick);

  Block* whole_ = nullptr;
  BlockShape shape_;
  std::array<std::vector<Coded>, 3> coded_;  ///< By form, and then by slot.
  std::vector<std::uint8_t> pool_;
  std::vector<std::uint8_t> scratch_;
};

/// False unless the bytes hold a block whose every slot, step, weapon and pose is in range.
bool read_block(Bytes bytes, const BlockShape& shape, Block& block);

struct BlockFlags {
  bool restarts = false;
  bool anchors = false;
  AnchorSweep sweep;
};

BlockFlags read_block_flags(Bytes bytes, const BlockShape& shape);

/// Reads only the flags, `runs` and `accelerations`, which come first.
bool read_block_tracks(Bytes bytes, const BlockShape& shape, Block& block);

}  // namespace homing
