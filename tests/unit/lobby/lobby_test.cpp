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

  std::string refusal(const Hello& hello) { return std::get<Goodbye>(knock(hello)).text; }

  /// The default mode follows `settings`. A duel is for two, and only "flags" has other teams.
  std::shared_ptr<const Modes> use_three_modes() {
    Settings duel;
    duel.game.mode = "duel";
    duel.limits.players_per_room = 2;
    Settings flags;
    flags.game.mode = "flags";
    flags.game.room.teams = {"north", "south"};
    const auto modes = std::make_shared<const Modes>(
        std::vector<Mode>{{settings, levels}, {duel, levels}, {flags, levels}});
    lobby.use_modes(modes);
    return modes;
  }

  void set_teams(std::vector<std::string> teams) {
    settings.game.room.teams = std::move(teams);
    lobby.use_modes(only_mode(settings, levels));
  }

  ControlError::Code reservation_error(const std::string& room, const std::string& mode = "") {
    return std::get<ControlError>(lobby.reserve_room(room, mode)).code;
  }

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
  ObstacleCache levels;
  Lobby lobby{settings, only_mode(settings, levels), 2};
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
  EXPECT_EQ(goodbye.text,
            "this server speaks protocol version 1 to 2, and the client speaks version 9");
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
  set_teams({"red", "blue"});
  EXPECT_EQ(outcome({.name = "a\nb"}), "bad_name");
  EXPECT_EQ(outcome({.name = "a", .room = std::string(33, 'r')}), "bad_name");
  EXPECT_EQ(outcome({.name = "a", .team = "green"}), "bad_name");
  EXPECT_EQ(lobby.seats(), 0);
  EXPECT_EQ(enter({.name = "a", .team = "blue"}).ticket.team, "blue");
}

TEST_F(LobbyTest, TheTokenDecidesNameRoomAndTeam) {
  set_teams({"red", "blue"});
  const std::string pass = token({"ada", "final", "blue"});
  const Ticket ticket = enter({.name = "eve", .token = pass}).ticket;
  EXPECT_EQ(ticket.name, "ada");
  EXPECT_EQ(ticket.room, "final");
  EXPECT_EQ(ticket.team, "blue");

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
  lobby.use_modes(only_mode(settings, levels));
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
  lobby.use_modes(only_mode(settings, levels));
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
  set_teams({"red", "blue"});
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

TEST_F(LobbyTest, TheFirstJoinerChoosesTheModeAndOthersTakeItOrAreTold) {
  use_three_modes();
  EXPECT_EQ(enter({.name = "a", .room = "r", .mode = "flags"}).ticket.mode, "flags");
  EXPECT_EQ(enter({.name = "b", .room = "r"}).ticket.mode, "flags");
  EXPECT_EQ(refusal({.name = "c", .room = "r", .mode = "duel"}),
            "the room is open in another mode, which is flags");
  EXPECT_EQ(refusal({.name = "c", .room = "default", .mode = "duel"}),
            "the room is open in another mode, which is default");
  for (const char* room : {"", "r", "new"}) {
    EXPECT_EQ(refusal({.name = "c", .room = room, .mode = "dual"}),
              "no such mode; the modes are default, duel, flags");
  }
}

TEST_F(LobbyTest, AModeWithoutARoomMeetsInARoomThatIsKeptForIt) {
  use_three_modes();
  EXPECT_EQ(refusal({.name = "a", .room = "default-duel"}),
            "the room's name is kept for the mode duel");
  EXPECT_EQ(enter({.name = "a", .mode = "duel"}).ticket.room, "default-duel");
  EXPECT_EQ(enter({.name = "b", .room = "default-duel"}).ticket.mode, "duel");
  EXPECT_EQ(enter({.name = "c", .mode = "default"}).ticket.room, "default");
}

TEST_F(LobbyTest, TeamsAndThePlayerLimitAreThoseOfTheRoomsMode) {
  settings.game.room.teams = {"red", "blue"};
  use_three_modes();
  EXPECT_EQ(refusal({.name = "a", .team = "red", .mode = "flags"}),
            "no such team; the teams are north, south");
  EXPECT_EQ(outcome({.name = "a", .team = "north", .mode = "flags"}), "admitted");
  EXPECT_EQ(outcome({.name = "a", .team = "north"}), "bad_name");

  enter({.name = "a", .mode = "duel"});
  enter({.name = "b", .mode = "duel"});
  EXPECT_EQ(refusal({.name = "c", .mode = "duel"}), "the room is full: its limit is 2");
}

TEST_F(LobbyTest, WithTokensOnlyATokenChoosesTheMode) {
  use_three_modes();
  const std::string for_a_duel = token({.name = "ada", .mode = "duel"});
  EXPECT_EQ(enter({.room = "r", .token = for_a_duel}).ticket.mode, "duel");
  EXPECT_EQ(outcome({.token = for_a_duel, .mode = "duel"}), "admitted");
  EXPECT_EQ(refusal({.token = for_a_duel, .mode = "flags"}), "the token is for another mode");
  EXPECT_EQ(outcome({.token = token({.name = "bo"}), .mode = "flags"}), "bad_token");
  EXPECT_EQ(outcome({.room = "default-flags", .token = token({.name = "bo"})}), "bad_name");
  EXPECT_EQ(outcome({.room = "default-duel", .token = token({.name = "bo"})}), "bad_name");
  EXPECT_EQ(outcome({.token = token({.name = "bo", .mode = "ranked"})}), "bad_name");
}

TEST_F(LobbyTest, AServerWithoutModesLeavesATokensModeToItsIssuer) {
  const Ticket ticket = enter({.token = token({.name = "ada", .mode = "ranked"})}).ticket;
  EXPECT_EQ(ticket.room, "default");
  EXPECT_EQ(ticket.claims["mode"].text_or(""), "ranked");
}

TEST_F(LobbyTest, ATokenStillAdmitsAfterTheRulesChangeTheModeOrAReloadRemovesIt) {
  const std::shared_ptr<const Modes> modes = use_three_modes();
  const auto for_flags = [&](const char* name) {
    return Hello{.token = token({.name = name, .room = "r", .team = "north", .mode = "flags"})};
  };
  drop(enter(for_flags("ada")));
  EXPECT_FALSE(lobby.room_started("r", modes->find("flags")));
  EXPECT_TRUE(lobby.room_started("r", modes->find("default")));
  lobby.use_modes(std::make_shared<Modes>(std::vector{*modes->find({}), *modes->find("duel")}));

  EXPECT_EQ(enter(for_flags("ada")).ticket.kind, Ticket::Kind::take_over);
  EXPECT_EQ(outcome(for_flags("bo")), "admitted");
  EXPECT_EQ(outcome({.token = token({.name = "cy", .room = "r", .mode = "default"})}), "admitted");
  EXPECT_EQ(outcome({.token = token({.name = "di", .room = "r", .mode = "duel"})}), "bad_name");
}

TEST_F(LobbyTest, ATokensNameIsShownWhileItsSubjectKeysTheSeat) {
  const Admitted first = enter({.token = token({.name = "id-1", .shown_name = "Ada"})});
  EXPECT_EQ(first.ticket.name, "Ada");
  drop(first);
  EXPECT_EQ(enter({.token = token({.name = "id-2", .shown_name = "Ada"})}).ticket.kind,
            Ticket::Kind::join);
  const Ticket again = enter({.token = token({.name = "id-1", .shown_name = "Lovelace"})}).ticket;
  EXPECT_EQ(again.kind, Ticket::Kind::take_over);
  EXPECT_EQ(again.claims["name"].text_or(""), "Lovelace");
  EXPECT_EQ(enter({.token = token({.name = "id-3", .shown_name = "a\nb"})}).ticket.name, "id-3");
}

TEST_F(LobbyTest, AReservedRoomOutlastsItsPlayersUntilItsHostClosesIt) {
  const std::shared_ptr<const Modes> modes = use_three_modes();
  const int worker = std::get<int>(lobby.reserve_room("r", "duel"));
  lobby.room_started("r", modes->find("duel"));
  end(enter({.name = "a", .room = "r"}));
  EXPECT_EQ(lobby.worker_of("r"), worker);
  EXPECT_EQ(reservation_error("r"), ControlError::Code::room_exists);

  lobby.room_closed("r");
  EXPECT_EQ(lobby.worker_of("r"), std::nullopt);
  EXPECT_EQ(enter({.name = "a", .room = "r", .mode = "flags"}).ticket.mode, "flags");
}

TEST_F(LobbyTest, ATicketThatCrossesAClosingKeepsTheRoomOnItsWorker) {
  const std::shared_ptr<const Modes> modes = use_three_modes();
  const Admitted first = enter({.name = "a", .room = "r", .mode = "duel"});
  lobby.room_started("r", modes->find("duel"));
  const Admitted late = enter({.name = "b", .room = "r"});
  end(first);
  lobby.room_closed("r");
  EXPECT_EQ(lobby.worker_of("r"), late.worker);

  lobby.room_started("r", modes->find(late.ticket.mode));
  end(late);
  EXPECT_EQ(reservation_error("r"), ControlError::Code::room_exists);
  lobby.room_closed("r");
  EXPECT_EQ(lobby.worker_of("r"), std::nullopt);
}

TEST_F(LobbyTest, AReservationIsRefusedWithItsCause) {
  using enum ControlError::Code;
  settings.limits.rooms = 2;
  EXPECT_EQ(reservation_error("a\nb"), bad_name);
  EXPECT_EQ(reservation_error("default"), room_exists);
  EXPECT_EQ(reservation_error("r", "duel"), unknown_mode);
  EXPECT_TRUE(std::holds_alternative<int>(lobby.reserve_room("r", "")));
  EXPECT_EQ(reservation_error("s"), too_many_rooms);
  lobby.begin_drain();
  EXPECT_EQ(reservation_error("s"), shutting_down);
}

TEST_F(LobbyTest, AReplayMakesASpectatorOfEveryone) {
  Mode replay(settings, levels);
  replay.make_playback = [] { return Playback{}; };
  lobby.use_modes(std::make_shared<Modes>(std::vector{replay}));

  EXPECT_TRUE(enter({.name = "a", .team = "red", .mode = "duel"}).ticket.spectator);
  EXPECT_TRUE(enter({.token = token({"ada", "", "red"}), .spectate = true}).ticket.spectator);
  EXPECT_EQ(outcome({.name = "a"}), "bad_token");
}

TEST(LobbySessions, AreNeverGivenAnIdThatIsInUse) {
  const Settings settings;
  std::uint32_t draws = 0;
  ObstacleCache levels;
  Lobby lobby(settings, only_mode(settings, levels), 1,
              [&] { return Credentials{.session = SessionId{1 + draws++ / 3}}; });
  const std::vector<std::uint8_t> frame = to_frame(Hello{.name = "a"});
  lobby.admit(ConnectionId{1}, Bytes(frame).subspan(4), {});
  lobby.admit(ConnectionId{2}, Bytes(frame).subspan(4), {});
  EXPECT_EQ(lobby.seats(), 2);
}

}  // namespace
}  // namespace homing
