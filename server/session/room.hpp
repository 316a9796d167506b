#pragma once

#include <tsl/robin_map.h>

#include <memory>
#include <string>
#include <vector>

#include "session/host.hpp"
#include "session/session.hpp"
#include "session/tick_schedule.hpp"

namespace homing {

/// A match and the sessions in it.
class Room {
 public:
  /// `number` counts the rooms that its host opened before it.
  Room(std::string name, std::uint64_t number, const HostOptions& options, Wiring& wiring,
       Time first_tick_at, Time now);

  Session& join(const Ticket& ticket, Time now);

  /// Forgets one session that has ended, and returns it. Null if there is none.
  std::unique_ptr<Session> take_ended();

  [[nodiscard]] Time due() const { return schedule_.due(); }
  void tick(Time now);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Arena& arena() const { return match_.arena(); }
  [[nodiscard]] bool is_empty() const { return sessions_.empty(); }
  [[nodiscard]] RoomStatus status() const;

 private:
  /// True if the tick is a whole tick late.
  bool count_tick(Time now);
  void settle_shots(const TickReport& report);
  [[nodiscard]] Session* pilot_of(ShipId ship) const;

  std::string name_;
  Wiring& wiring_;
  Match match_;
  std::unique_ptr<MatchObserver> observer_;
  Broadcast broadcast_;
  TickSchedule schedule_;
  Time last_tick_at_;
  std::vector<std::unique_ptr<Session>> sessions_;
  tsl::robin_map<ShipId, Session*> pilots_;
};

}  // namespace homing
