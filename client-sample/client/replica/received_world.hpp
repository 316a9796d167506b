#pragma once

#include <deque>
#include <memory>

#include "client/replica/event_queue.hpp"
#include "client/replica/property_book.hpp"
#include "client/replica/roster_book.hpp"
#include "client/replica/world_source.hpp"
#include "homing/client_types.hpp"
#include "wire/handshake.hpp"

namespace homing {

/// All that the server has said of the room. Receiving writes it, and drawing reads it. It knows
/// nothing of clocks or frames, and lasts through a resume, but not through a restart.
class ReceivedWorld {
 public:
  /// How long events and shot news wait to be drawn.
  static constexpr int kMemorySeconds = 4;

  /// A compact stream that breaks this often within a minute is given up for plain snapshots.
  static constexpr std::size_t kBreaksToGiveUp = 3;

  struct TimedShotNews {
    ShotNews news;
    Tick tick{};
  };

  /// `room` must outlive it.
  ReceivedWorld(const RoomSpec& room, const Welcome& welcome);
  ReceivedWorld(const ReceivedWorld&) = delete;
  ReceivedWorld& operator=(const ReceivedWorld&) = delete;

  /// False if the part was malformed.
  bool add(const fb::Snapshot& part);
  void add(const Event& event, std::uint64_t parcel);
  void add(const ShotNews& news, Tick tick);

  /// Call after each Update's contents. `has_gaps` says that some parcel before it is missing.
  void finish_update(Tick tick, bool has_gaps);

  /// Starts again with the encoding that the server has chosen, unless it is the present one.
  void follow(const Versions& versions);

  /// Brings the roster and the properties up to `tick`.
  void apply_through(Tick tick);

  /// False for news from before the room restarted, which is about another world.
  [[nodiscard]] bool includes(Tick tick) const { return restarted_ == Tick{} || tick > restarted_; }
  [[nodiscard]] Tick restarted() const { return restarted_; }

  [[nodiscard]] const RoomSpec& room() const { return room_; }
  [[nodiscard]] ShipId own_ship() const { return own_ship_; }
  [[nodiscard]] bool is_compact() const { return versions_.is_compact(); }
  [[nodiscard]] bool wants_plain() const { return breaks_.size() >= kBreaksToGiveUp; }
  [[nodiscard]] ChecksumCounts checksums() const;

  /// Every hit up to this tick is known.
  [[nodiscard]] Tick settled_tick() const;

  /// The local player's shot that launched the missile, or none.
  [[nodiscard]] ShotId shot_of(MissileId missile) const;

  [[nodiscard]] WorldSource& source() { return *source_; }
  [[nodiscard]] RosterBook& roster() { return roster_; }
  [[nodiscard]] PropertyBook& properties() { return properties_; }
  [[nodiscard]] EventQueue& events() { return events_; }

  /// Oldest first. Whoever draws it clears it.
  [[nodiscard]] std::deque<TimedShotNews>& undrawn_shot_news() { return undrawn_shot_news_; }

 private:
  void remember_accepted(const TimedShotNews& shot);
  void count_breaks(Tick tick);

  const RoomSpec& room_;
  ShipId own_ship_;
  Tick restarted_;
  Versions versions_;
  std::int64_t shot_memory_;  ///< How many ticks an accepted shot is remembered for.

  EventQueue events_;
  std::unique_ptr<WorldSource> source_;
  RosterBook roster_;
  PropertyBook properties_;
  Tick gapless_tick_{};

  std::deque<TimedShotNews> undrawn_shot_news_;
  std::deque<TimedShotNews> accepted_;  ///< By missile id.

  bool is_broken_ = false;
  std::deque<Tick> breaks_;
  ChecksumCounts earlier_checksums_;  ///< Of sources that were replaced.
};

}  // namespace homing
