#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "end-to-end/support/server_process.hpp"
#include "homing/client.hpp"

namespace homing::test {

/// Settings with one still drone that any shot can lock, and that nothing can destroy. A test may
/// append tables of its own.
inline const std::string kShootingRange = R"(
[arena]
size = 20
[[weapons]]
law = "pursuit"
speed = 40
turn_rate = 1440
break_orbit = true
damage = 0
cooldown = 0
lock_range = 100
lock_angle = 180
[[drones]]
speed = 0
position = [0, 0, 0]
)";

/// A real client, and all that it has been told.
struct Player {
  Player(const ClientOptions& options, Network& network) : client(options, network) {}

  [[nodiscard]] bool is(ClientState state) const { return client.status().state == state; }
  [[nodiscard]] bool plays_over(Transport transport) const {
    return is(ClientState::playing) && client.status().transport == transport;
  }
  [[nodiscard]] std::vector<Event> events_of(MissileId missile, EventType type) const;

  Client client;
  std::vector<Event> events;
  std::vector<ShotNews> news;
};

/// Clients that are all played from the test's own thread.
class Party {
 public:
  Player& add(const ClientOptions& options);

  /// Adds one, and plays until it has been let in or turned away.
  Player& join(const ClientOptions& options);

  /// Plays frames until the condition holds, or until kPatience has passed.
  [[nodiscard]] bool play_until(const std::function<bool()>& condition);

  /// Fires at the shooting range's drone and plays until the shot has ended. Gives its missile if
  /// it was answered once and hit once, and otherwise none.
  MissileId shoot_drone(Player& player);

  std::deque<Player>& players() { return players_; }

 private:
  Network network_;
  std::deque<Player> players_;
};

bool holds(const std::string& text, const std::string& part);
std::size_t occurrences(const std::string& text, const std::string& part);

}  // namespace homing::test
