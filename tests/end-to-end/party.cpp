#include "end-to-end/party.hpp"

#include <algorithm>

namespace homing::test {

std::vector<Event> Player::events_of(MissileId missile, EventType type) const {
  std::vector<Event> found;
  std::ranges::copy_if(events, std::back_inserter(found), [&](const Event& event) {
    return event.missile == missile && event.type == type;
  });
  return found;
}

Player& Party::add(const ClientOptions& options) {
  return players_.emplace_back(options, network_);
}

Player& Party::join(const ClientOptions& options) {
  Player& player = add(options);
  if (!play_until([&] { return !player.is(ClientState::connecting); })) {
    throw std::runtime_error("the client is still connecting");
  }
  return player;
}

bool Party::play_until(const std::function<bool()>& condition) {
  std::vector<ShotNews> news;
  return eventually([&] {
    network_.poll();
    for (Player& player : players_) {
      const World& world = player.client.sample();
      player.events.insert(player.events.end(), world.events.begin(), world.events.end());
      player.client.take_shot_news(news);
      player.news.insert(player.news.end(), news.begin(), news.end());
    }
    return condition();
  });
}

MissileId Party::shoot_drone(Player& player) {
  Client& client = player.client;
  const auto drone = [&] {
    const auto found = std::ranges::find(client.roster(), false, &RosterEntry::is_player);
    return found == client.roster().end() ? ShipId::none : found->id;
  };
  if (!play_until([&] { return drone() != ShipId::none && client.newest_own_ship(); })) {
    return MissileId::none;
  }

  // On a loaded machine a shot may be held up until the server refuses it as stale.
  const std::vector<ShotNews>& news = player.news;
  do {
    player.news.clear();
    client.fire(0, {0, 0, 1}, drone());
    if (!play_until(
            [&] { return !news.empty() && news.back().kind != ShotNews::Kind::accepted; })) {
      return MissileId::none;
    }
  } while (news.back().refusal == Refusal::stale);

  return news.size() == 2 && news.back().hits == 1 ? news.front().first_missile : MissileId::none;
}

bool holds(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t found = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++found;
  }
  return found;
}

}  // namespace homing::test
