#include "lobby/lobby.hpp"

#include <gtest/gtest.h>

#include "motion/swarm.hpp"

namespace homing {
namespace {

class LobbyTest : public testing::Test {
 protected:
  Admission knock(const Hello& hello) {
    const std::vector<std::uint8_t> frame = to_frame(hello);
    return lobby.admit(ConnectionId{++connections}, Bytes(frame).subspan(4), now);
  }

  Admitted enter(const Hello& hello) { return std::get<Admitted>(knock(hello)); }

  std::string_view outcome(const Hello& hello) {
    const Admission admission = knock(hello);
    const auto* goodbye = std::get_if<Goodbye>(&admission);
    return goodbye != nullptr ? name_of(goodbye->reason) : "admitted";
  }

  bool end(const Admitted& seat) {
    return lobby.session_ended(seat.ticket.credentials.session, seat.ticket.connection);
  }

  void drop(const Admitted& seat) {
    lobby.stream_closed(seat.ticket.credentials.session, seat.ticket.connection);
  }

  static Hello resuming(const Admitted& seat) {
    const Credentials& credentials = seat.ticket.credentials;
    return {.resume_session = credentials.session, .resume_key = credentials.resume_key};
  }

  std::string token(const Claims& claims) {
    settings.auth.secret = "secret";
    return make_token(claims, now + std::chrono::minutes(1), settings.auth.secret);
  }

  Settings settings;
  Lobby lobby{settings, 2};
  WallTime now{std::chrono::seconds(2'000'000'000)};
  std::uint64_t connections = 0;
};

TEST_F(LobbyTest, SeatsAPlayerInTheDefaultRoom) {
  const Admitted seat = enter({.name = "ada"});
  EXPECT_EQ(seat.ticket.room, "default");
  EXPECT_EQ(seat.ticket.name, "ada");
  EXPECT_EQ(seat.ticket.kind, Ticket::Kind::join);
  EXPECT_EQ(seat.worker, 0);
  EXPECT_EQ(lobby.seats(), 1);
}

TEST_F(LobbyTest, TellsAnotherVersionBothNumbers) {
  const auto goodbye = std::get<Goodbye>(knock({.versions = {.oldest = {.protocol = 9}}}));
  EXPECT_EQ(goodbye.reason, CloseReason::bad_version);
  EXPECT_EQ(goodbye.text, "this server speaks protocol version 1, and the client speaks version 9");
}

TEST_F(LobbyTest, RefusesAFirstMessageThatIsNoHello) {
  const std::vector<std::uint8_t> noise(40, 0xAB);
  EXPECT_EQ(std::get<Goodbye>(lobby.admit(ConnectionId{1}, noise, now)).reason,
            CloseReason::bad_message);
}

TEST_F(LobbyTest, LeavesTheChoiceOfVersionsToTheRoom) {
  const VersionRange offer{{1, 1, 2}, {2, 3, 4}};
  const Ticket ticket = enter({.versions = offer, .name = "a"}).ticket;
  EXPECT_EQ(ticket.versions.oldest, offer.oldest);
  EXPECT_EQ(ticket.versions.newest, offer.newest);
}

TEST_F(LobbyTest, ChecksNamesRoomsAndTeams) {
  settings.game.room.teams = {"red", "blue"};
  EXPECT_EQ(outcome({.name = "a\nb"}), "bad_name");
  EXPECT_EQ(outcome({.name = "a", .room = std::string(33, 'r')}), "bad_name");
  EXPECT_EQ(outcome({.name = "a", .team = "green"}), "bad_name");
  EXPECT_EQ(lobby.seats(), 0);
  EXPECT_EQ(enter({.name = "a", .team = "blue"}).ticket.team, 2);
}

TEST_F(LobbyTest, TheTokenDecidesNameRoomAndTeam) {
  settings.game.room.teams = {"red", "blue"};
  const std::string pass = token({"ada", "final", "blue"});
  const Ticket ticket = enter({.name = "eve", .token = pass}).ticket;
  EXPECT_EQ(ticket.name, "ada");
  EXPECT_EQ(ticket.room, "final");
  EXPECT_EQ(ticket.team, 2);

  EXPECT_EQ(outcome({.name = "ada"}), "bad_token");
  EXPECT_EQ(outcome({.room = "default", .token = pass}), "bad_token");
  EXPECT_EQ(outcome({.team = "red", .token = pass}), "bad_token");
  EXPECT_EQ(outcome({.token = token({.name = "a\tb"})}), "bad_name");
  EXPECT_EQ(enter({.room = "any", .token = token({.name = "bo"})}).ticket.room, "any");
}

TEST_F(LobbyTest, TheTokenDecidesWhoWatches) {
  EXPECT_EQ(outcome({.token = token({.name = "ada"}), .spectate = true}), "bad_token");
  EXPECT_TRUE(enter({.token = token({.name = "ada", .spectate = true})}).ticket.spectator);
}

TEST_F(LobbyTest, AFullRoomStillTakesSpectators) {
  settings.limits.players_per_room = 1;
  const Admitted first = enter({.name = "a"});
  EXPECT_EQ(outcome({.name = "b"}), "room_full");
  EXPECT_EQ(outcome({.name = "b", .spectate = true}), "admitted");
  end(first);
  EXPECT_EQ(outcome({.name = "b"}), "admitted");
}

TEST_F(LobbyTest, AFullServerTakesNobody) {
  settings.limits.clients = 1;
  enter({.name = "a", .spectate = true});
  EXPECT_TRUE(lobby.full());
  EXPECT_EQ(outcome({.name = "b", .room = "other"}), "server_full");
}

TEST_F(LobbyTest, AnEmptyRoomMakesWayForAnother) {
  settings.limits.rooms = 2;
  const Admitted first = enter({.name = "a", .room = "one"});
  EXPECT_EQ(outcome({.name = "b", .room = "two"}), "too_many_rooms");
  EXPECT_EQ(outcome({.name = "b"}), "admitted");
  end(first);
  EXPECT_EQ(outcome({.name = "b", .room = "two"}), "admitted");
}

TEST_F(LobbyTest, SpreadsRoomsOverWorkersAndKeepsEachOnOne) {
  std::array<int, 2> rooms{};
  for (const char* room : {"a", "b", "c", "d", "e", "f"}) {
    const int worker = enter({.name = "x", .room = room}).worker;
    EXPECT_EQ(enter({.name = "y", .room = room}).worker, worker);
    rooms.at(worker) += 1;
  }
  EXPECT_EQ(rooms, (std::array{3, 3}));
}

TEST_F(LobbyTest, AResumeKeepsItsSeatAndGetsNewKeys) {
  settings.limits.clients = 1;
  const Admitted first = enter({.room = "one", .token = token({.name = "ada"})});
  now += std::chrono::hours(1);
  lobby.begin_drain();

  const Admitted again = enter(resuming(first));
  EXPECT_EQ(again.ticket.kind, Ticket::Kind::resume);
  EXPECT_EQ(again.ticket.name, "ada");
  EXPECT_EQ(again.ticket.room, "one");
  EXPECT_EQ(again.ticket.credentials.session, first.ticket.credentials.session);
  EXPECT_NE(again.ticket.credentials.client_key, first.ticket.credentials.client_key);
  EXPECT_NE(again.ticket.credentials.server_key, first.ticket.credentials.server_key);
  EXPECT_EQ(lobby.seats(), 1);
  EXPECT_EQ(outcome({.token = token({.name = "bo"})}), "shutting_down");
}

TEST_F(LobbyTest, AResumeNeedsTheKeyOfALiveSession) {
  const Admitted first = enter({.name = "ada"});
  Hello guess = resuming(first);
  guess.resume_key.back() ^= 1U;
  EXPECT_EQ(outcome(guess), "cannot_resume");
  EXPECT_TRUE(end(first));
  EXPECT_EQ(outcome(resuming(first)), "cannot_resume");
}

TEST_F(LobbyTest, AnEndThatCrossesAResumeFreesTheSeatOnce) {
  const Admitted first = enter({.name = "ada"});
  const Admitted again = enter(resuming(first));
  EXPECT_FALSE(end(first));
  EXPECT_EQ(lobby.seats(), 1);
  EXPECT_TRUE(end(again));
  EXPECT_FALSE(end(again));
  EXPECT_EQ(lobby.seats(), 0);
}

TEST_F(LobbyTest, ATokensNamesMayBeLongerThanAClientsOwn) {
  const std::string uuid = "0b9c6f0e-5d1a-4c57-9a53-7e2f8d41c3aa";
  EXPECT_EQ(outcome({.name = uuid}), "bad_name");

  const Ticket ticket = enter({.room = uuid, .token = token({uuid, uuid})}).ticket;
  EXPECT_EQ(ticket.name, uuid);
  EXPECT_EQ(ticket.room, uuid);
  EXPECT_EQ(outcome({.room = uuid, .token = token({.name = "ada"})}), "bad_name");
  EXPECT_EQ(outcome({.token = token({.name = std::string(257, 'a')})}), "bad_name");
}

TEST_F(LobbyTest, ChecksTheAudienceThatTheSettingsName) {
  settings.auth.audience = "arena";
  EXPECT_EQ(outcome({.token = token({.name = "ada"})}), "bad_token");
}

TEST_F(LobbyTest, SpectatorsHaveALimitOfTheirOwnAcrossRooms) {
  settings.limits.spectators = 1;
  const Admitted first = enter({.name = "a", .spectate = true});
  EXPECT_EQ(outcome({.name = "b", .room = "other", .spectate = true}), "server_full");
  EXPECT_EQ(outcome({.name = "b"}), "admitted");
  end(first);
  EXPECT_EQ(outcome({.name = "c", .spectate = true}), "admitted");
}

TEST_F(LobbyTest, TheSameSubjectTakesBackItsDroppedSeatThoughAllIsFull) {
  settings.limits.clients = settings.limits.players_per_room = 1;
  const Admitted first = enter({.token = token({"ada", "final"})});
  drop(first);
  EXPECT_EQ(outcome({.token = token({"bo", "final"})}), "server_full");
  EXPECT_EQ(outcome({.token = token({"ada", "another"})}), "server_full");
  EXPECT_EQ(outcome({.token = token({"ada", "final", "", true})}), "server_full");
  lobby.begin_drain();

  const Admitted again = enter({.token = token({"ada", "final"})});
  const Credentials& before = first.ticket.credentials;
  const Credentials& after = again.ticket.credentials;
  EXPECT_EQ(again.ticket.kind, Ticket::Kind::take_over);
  EXPECT_EQ(again.worker, first.worker);
  EXPECT_EQ(after.session, before.session);
  EXPECT_NE(after.client_key, before.client_key);
  EXPECT_NE(after.server_key, before.server_key);
  EXPECT_EQ(outcome(resuming(first)), "cannot_resume");
  EXPECT_EQ(enter(resuming(again)).ticket.kind, Ticket::Kind::resume);
  EXPECT_EQ(lobby.seats(), 1);
}

TEST_F(LobbyTest, ANameWithoutATokenTakesNobodysSeat) {
  settings.auth.replace_sessions = true;
  drop(enter({.name = "ada"}));
  EXPECT_EQ(enter({.name = "ada"}).ticket.kind, Ticket::Kind::join);
}

TEST_F(LobbyTest, ThoseWhoShareATokenReplaceEachOtherOnlyIfTheSettingsSay) {
  const Hello hello{.token = token({.name = "bot"})};
  enter(hello);
  const Admitted second = enter(hello);
  enter(hello);
  EXPECT_EQ(lobby.seats(), 3);

  settings.auth.replace_sessions = true;
  drop(second);
  EXPECT_EQ(enter(hello).ticket.credentials.session, second.ticket.credentials.session);
  EXPECT_EQ(enter(hello).ticket.kind, Ticket::Kind::take_over);
  EXPECT_EQ(lobby.seats(), 3);
}

TEST_F(LobbyTest, ATokenForAnotherTeamDoesNotGetTheOldShip) {
  settings.game.room.teams = {"red", "blue"};
  drop(enter({.token = token({"ada", "", "red"})}));
  EXPECT_EQ(enter({.token = token({"ada", "", "blue"})}).ticket.kind, Ticket::Kind::join);
  EXPECT_EQ(enter({.token = token({"ada", "", "red"})}).ticket.kind, Ticket::Kind::take_over);
}

TEST_F(LobbyTest, AnEndThatCrossesATakeOverLeavesTheSeatToTheNewcomer) {
  const Hello hello{.token = token({.name = "ada"})};
  const Admitted first = enter(hello);
  drop(first);
  const Admitted again = enter(hello);
  drop(first);
  EXPECT_FALSE(end(first));
  EXPECT_EQ(enter(hello).ticket.kind, Ticket::Kind::join);
  EXPECT_TRUE(end(again));
  EXPECT_EQ(lobby.seats(), 1);
}

TEST(LobbySessions, AreNeverGivenAnIdThatIsInUse) {
  const Settings settings;
  std::uint32_t draws = 0;
  Lobby lobby(settings, 1, [&] { return Credentials{.session = SessionId{1 + draws++ / 3}}; });
  const std::vector<std::uint8_t> frame = to_frame(Hello{.name = "a"});
  lobby.admit(ConnectionId{1}, Bytes(frame).subspan(4), {});
  lobby.admit(ConnectionId{2}, Bytes(frame).subspan(4), {});
  EXPECT_EQ(lobby.seats(), 2);
}

}  // namespace
}  // namespace homing
