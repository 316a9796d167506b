#pragma once

#include <list>
#include <optional>
#include <queue>
#include <vector>

#include "bots/plan.hpp"
#include "bots/play/bot.hpp"
#include "bots/script/behaviour.hpp"

namespace homing::bots {

/// All the bots of a run, on one thread, each given its turns when they are due.
class Crowd {
 public:
  /// The references must outlive it.
  Crowd(const Plan& plan, Interpreter& interpreter, Meter& meter);

  /// Moves toward `target` bots. Joins are paced, and a bot leaves once its shots have ended.
  void resize(int target, Time now);
  [[nodiscard]] int size() const { return static_cast<int>(seated_.size()); }

  /// Serves sockets and scripts once, waiting at most `wait` for work. Throws ScriptError.
  void run(Duration wait);

  /// The bots stay and keep their course, but fire no more.
  void stop_scripts();

  /// Every bot leaves at once.
  void finish(Time now);

  [[nodiscard]] bool is_settled(Time now) const;

  /// There are bots, and all have failed to join, lost the server for good or played their match
  /// out.
  [[nodiscard]] bool is_gone() const;

 private:
  struct Member {
    Member(const Seat& seat, Dice dice, Network& network, ObstacleCache& levels, Meter& meter)
        : bot(seat.options, seat.websocket, dice, network, levels, meter) {}

    Bot bot;
    std::optional<Behaviour> behaviour;
    bool was_playing = false;
    bool was_downloading = false;
    bool retiring = false;
  };

  struct Turn {
    Time due;
    std::list<Member>::iterator member;

    bool operator>(const Turn& other) const { return due > other.due; }
  };

  void seat_one(Time now);
  void take(const Turn& turn, Time now);

  const Plan& plan_;
  Interpreter& interpreter_;
  Meter& meter_;
  Network network_;
  ObstacleCache levels_;
  std::list<Member> members_;
  std::vector<Member*> seated_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;  ///< One for each member.
  std::uint64_t started_ = 0;
  Time next_join_{};
};

}  // namespace homing::bots
