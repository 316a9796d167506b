#pragma once

#include <span>
#include <vector>

#include "arena/ship.hpp"
#include "arena/tick_report.hpp"
#include "motion/obstacles.hpp"

namespace homing {

constexpr std::size_t kMaxShips = kMaxSlots;

/// The team that a missile was fired for. One that does not keep its own follows its owner's.
/// `ships` are by rising id.
TeamIndex team_of(std::optional<TeamIndex> kept, ShipId owner, std::span<const Ship> ships);

/// An arena's ships and the slots of their tracks.
class Fleet {
 public:
  /// `room` must outlive it.
  explicit Fleet(const RoomSpec& room) : room_(room) {}

  /// Applies a command at `report.tick`, if it is about ships.
  void apply(const Command& command, TickReport& report);

  /// Adds this tick's point to the track of every living ship.
  void fly(const Obstacles& obstacles, TickReport& report);

  [[nodiscard]] std::span<const Ship> ships() const { return ships_; }
  [[nodiscard]] const Ship* find(ShipId id) const;
  [[nodiscard]] const Ship* in_slot(Slot slot) const;

  /// For each slot that was ever used, the first tick at which it may be used again.
  [[nodiscard]] std::span<const Tick> slots_free_from() const { return free_from_; }

  /// Changes nothing and returns false if no fleet could be in that state.
  bool restore(std::span<const Ship> ships, std::span<const Tick> slots_free_from);

 private:
  struct Track {
    std::int32_t ship = -1;  ///< An index into ships_.
    bool moved = false;      ///< A command has set this tick's pose.
    float pressing = 0;      ///< How fast it would run into an obstacle by just going on pushing.
  };

  void add(const command::AddShip& command, TickReport& report);
  void change(Ship& ship, const Command& command, TickReport& report);
  void remove(Ship& ship, TickReport& report);
  void fly(Ship& ship, const Obstacles& obstacles, TickReport& report);

  [[nodiscard]] Slot lowest_free_slot(Tick tick) const;
  void begin_track(Ship& ship, Slot slot, Tick tick);
  void end_track(Ship& ship, TickReport& report);
  void index_tracks();

  const RoomSpec& room_;
  std::vector<Ship> ships_;
  std::vector<Track> tracks_;    ///< By slot.
  std::vector<Tick> free_from_;  ///< By slot.
};

}  // namespace homing
