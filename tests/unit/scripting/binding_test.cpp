#include "unit/arena/stage.hpp"
#include "unit/scripting/annotations.hpp"
#include "unit/scripting/scripted.hpp"

namespace homing {
namespace {

using Binding = Scripted;

/// Plays both with the same players, and expects the same commands. Returns the rounds won.
int play_beside_built_in(const GameSettings& settings, Match& scripted) {
  Match built_in(settings);
  int wins = 0;
  for (int tick = 0; tick < 3000; ++tick) {
    for (Match* match : {&built_in, &scripted}) {
      if (tick % 500 == 0) {
        match->join("player", 0);
      }
      if (tick == 1700) {
        match->leave(ShipId{17});
      }
      match->fire({ShipId{17}, ShotId(tick + 1), 1, kForward, ShipId::none, match->arena().tick()});
    }
    wins += std::ranges::count(built_in.step().ship_events, EventType::won, &Event::type);
    scripted.step();
    if (!std::ranges::equal(built_in.commands(), scripted.commands())) {
      ADD_FAILURE() << "they part at tick " << tick;
      break;
    }
  }
  return wins;
}

TEST_F(Binding, TheClassicGameInLuaGivesTheBuiltInGamesCommands) {
  settings = busy_settings();
  settings.spawn_protection_seconds = 0.3F;
  for (const bool friendly_fire : {false, true}) {
    settings.friendly_fire = friendly_fire;
    start(load_game_script(HOMING_TESTS_DIR "/../games/classic/rules.lua", settings));
    EXPECT_GE(play_beside_built_in(settings, *match), 2);
    EXPECT_EQ(errors + stopped, "");
  }
}

TEST_F(Binding, TheClassicGameInLuaAlsoWeakensBlastsAndCountsCrashes) {
  settings = armed_settings();
  settings.room.weapons[1].damage = 70.3F;
  settings.room.weapons[1].blast_radius = 12;
  settings.room.weapons[1].blast_falloff = 0.7F;
  settings.room.ship.crash_damage = 9;
  start(load_game_script(HOMING_TESTS_DIR "/../games/classic/rules.lua", settings));
  EXPECT_GE(play_beside_built_in(settings, *match), 1);
  EXPECT_EQ(errors + stopped, "");
}

TEST_F(Binding, AHookThatIsLeftOutOrPassedOnIsTheBuiltInGames) {
  settings = busy_settings();
  for (const char* text : {"", R"(for name, hook in pairs(standard) do
      if name ~= "end_round" then _G[name] = function(...) return hook(...) end end end)"}) {
    start(text);
    EXPECT_GE(play_beside_built_in(settings, *match), 2);
    EXPECT_EQ(errors + stopped, "");
  }
}

TEST_F(Binding, ChatsSetsPropertiesAndFinishes) {
  settings.config = ValueTable{{"topic", std::string("flight")}};
  start(R"(
    function on_message(game, ship, kind, data)
      game:send(nil, "chat", ship.name .. ": " .. data)
      game:set_property("topic", game.config.topic)
      game:set_ship_property(ship.id, "said", 1, "owner")
      if kind == "surrender" then game:finish{ loser = ship.name } end
    end
    function on_tick(game) print(game:property("topic"), game:ship_property(1, "said")) end)");
  match->deliver(match->join("ada", 0), {.kind = "surrender", .data = "enough"});
  run(1);
  EXPECT_EQ(printed + errors, "flight 1\n");
  EXPECT_EQ(match->take_result().value().result["loser"].text_or(""), "ada");
  EXPECT_EQ(std::ranges::count_if(match->commands(),
                                  [](const Command& command) {
                                    const auto* send = std::get_if<command::SendMessage>(&command);
                                    return send != nullptr && send->data == "ada: enough";
                                  }),
            1);
}

TEST_F(Binding, AShipIsOneLiveTable) {
  start(R"(
    local kept
    function on_join(game, ship)
      standard.on_join(game, ship)
      kept, ship.ammo = ship, 3
      game:set_health(ship, 40)
      game:set_team(ship.id, "blue")
      local copy = {}
      for key, value in pairs(ship) do copy[key] = value end
      print(type(ship), ship.health, copy.name, copy.team, copy.ammo, ship.claims.rank)
      print(game:find(ship.id) == ship, game:ships()[1] == ship, game.room, game.mode)
    end
    function on_tick(game) print(kept.name, kept.alive, kept.ammo, game:find(kept) ~= nil) end)");
  ada = match->join("ada", 0, ValueTable{{"rank", std::int64_t{7}}});
  run(1);
  match->leave(ada);
  run(1);
  EXPECT_EQ(printed + errors,
            "table 40.0 ada 2 3 7\ntrue true hangar default\nada true 3 true\nada false 3 false\n");
}

TEST_F(Binding, OnlyFalseForbidsAShot) {
  const std::pair<const char*, Refusal> cases[] = {
      {"", Refusal::none},
      {"return true", Refusal::none},
      {"error('oops')", Refusal::none},
      {"return false", Refusal::forbidden},
      {"return false, 'no ammo'", Refusal::forbidden},
      {"game:forbid('no ammo')", Refusal::forbidden},
  };
  for (const auto& [body, refusal] : cases) {
    start("function on_fire(game, order) assert(order.weapon == 2) " + std::string(body) + " end");
    ada = match->join("ada", 0);
    run(1);
    match->fire({ada, ShotId{1}, 1, kForward, ShipId::none, match->arena().tick()});
    const ShotResult result = match->step().shot_results.at(0);
    EXPECT_EQ(result.refusal, refusal) << body;
    EXPECT_EQ(result.reason, std::string(body).find("ammo") != std::string::npos ? "no ammo" : "");
  }
}

TEST_F(Binding, FollowsAndCommandsMissilesAndObjects) {
  start(R"(
    local turret, crate, decoy
    function on_start(game)
      turret = game:add_ship("turret", { speed = 0 }, "red")
      game:spawn(turret, pose_facing({ 0, 0, 0 }, { x = 1, y = 0, z = 0 }))
      crate = game:add_object { kind = "crate", position = { 9, 0, 0 }, solid = true,
                                spec = { radius = 2 } }
      decoy = game:add_object { kind = "decoy", pose = { 0, 20, 0 } }
      local hit = game:cast_ray({ 0, 0, 0 }, { 20, 0, 0 }, 0, turret)
      print(game:find(hit.ship).kind, math.floor(hit.distance + 0.5), game:is_vacant({ 9, 1, 0 }),
            game:is_clear({ 0, 0, 0 }, { 1, 1, 1 }))
      game:launch { ship = turret, target = crate }
      game:launch { ship = turret, weapon = "dart", aim = { -1, 0, 0 } }
    end
    function on_launch(game, result)
      if not result.order.target then game:retarget(result.first_missile, decoy) end
    end
    function on_tick(game)
      game:visit_missiles({ 0, 0, 0 }, math.huge, function(missile)
        if game:find_missile(missile).target == decoy then game:detonate(missile) end
      end)
    end
    function on_hit(game, impact) game:remove_ship(impact.ship) print(#game:ships()) end
    function on_missile_end(game, event) print(event.type, event.missile, event.by) end)");
  run(60);
  EXPECT_EQ(printed + errors, "crate 7 false true\ndetonated 2 1\n2\nhit 1 1\n");
}

TEST_F(Binding, HearsOfSplitsDecoysAndInterceptions) {
  settings.room.weapons = {{.name = "carrier", .next = {"child", 2, 0, 0.1F}},
                           {.name = "child"},
                           {.name = "flare", .turn_rate = 0, .decoy_range = 50},
                           {.name = "guard", .speed = 30, .radius = 0.5F, .intercepts = true}};
  start(R"(
    local attacker, defender
    function on_start(game)
      attacker, defender = game:add_ship("attacker"), game:add_ship("defender")
      game:spawn(attacker, { 0, 0, 0 })
      game:spawn(defender, { 0, 0, 20 })
      game:launch { ship = attacker, target = defender }
    end
    function on_split(game, event, first_child, children)
      print(event.type, event.missile, first_child, children)
      game:launch { ship = defender, weapon = "flare" }
      game:launch { ship = defender, weapon = "guard", aim = { 0, 0, -1 }, target_missile = 2 }
    end
    function on_decoyed(game, event, flare) print(event.type, event.missile, event.ship, flare) end
    function on_intercepted(game, event, by) print(event.type, event.missile, event.ship, by) end)");
  run(60);
  EXPECT_EQ(printed + errors,
            "split 1 2 2\ndecoyed 2 2 4\ndecoyed 3 2 4\nintercepted 2 2 5\nintercepted 3 2 5\n");
}

TEST_F(Binding, SteersMovesAndDestroysShips) {
  start(R"(
    local flier, glider
    function on_start(game)
      flier, glider = game:find(game:add_ship("flier")), game:find(game:add_ship("glider"))
      game:spawn(flier, { 0, 0, 0 })
      game:spawn(glider, { 5, 0, 0 })
      game:steer(flier, { throttle = 1 })
    end
    function on_tick(game)
      game:move(glider, glider.position + { 0, 0.125, 0 })
      if game:time() == 1 then
        game:destroy(glider, flier)
        game:set_score(flier, 5)
        print(math.floor(flier.position.z + 0.5), flier.nose, flier.score, glider.position,
              glider.alive)
      end
    end)");
  run(60);
  EXPECT_EQ(printed + errors, "4 (0, 0, 1) 5 (5, 7.5, 0) false\n");
}

TEST_F(Binding, AllowsAssignsAndTunesClasses) {
  settings.room.classes = {{"jet", {.speed = 50}, {0}}, {"mech", {.health = 300}, {0, 1}}};
  start(R"(
    function on_class(game, ship, class) return class ~= "mech" or ship.name == "ada" end
    function on_join(game, ship) print(ship.name, ship.class, ship.spec.health) end
    function on_message(game, ship)
      game:set_class(ship, "mech")
      game:tune(ship, { gravity = 9 })
      print(ship.class, ship.spec.health, ship.spec.gravity)
      game:set_class(ship, 1)
      print(ship.class, ship.spec.speed, ship.spec.gravity, game:find(game:add_ship("x")).class)
      local mech = game:settings().room.classes[2]
      print(mech.name, mech.ship.health, table.concat(mech.weapons, ","))
    end)");
  match->join("ada", 0, ValueTable{}, ShipId::none, 2);
  match->deliver(match->join("bob", 0, ValueTable{}, ShipId::none, 2), {.kind = "go"});
  EXPECT_EQ(printed + errors,
            "ada mech 300.0\nbob jet 100.0\nmech 300.0 9.0\njet 50.0 0.0 nil\nmech 300.0 1,2\n");
}

TEST_F(Binding, HearsEachPressOnceAndCountsAmmunition) {
  settings.room.weapons[1].magazine = 5;
  start(R"(function on_press(game, ship, button)
    game:set_ammunition(ship, "mine", button == 0 and 2 or 1 << 40)
    print(button, ship.controls.buttons, ship.controls.strafe_up, game:ammunition(ship, 2),
          game:ammunition(ship, "dart")) end)");
  ada = match->join("ada", 0);
  for (const std::uint16_t buttons : {0x0001, 0x0001, 0x8001, 0x0000}) {
    match->steer(ada, {.strafe_up = 127, .buttons = buttons});
    run(1);
  }
  EXPECT_EQ(printed + errors, "0 1 1.0 2 nil\n15 32769 1.0 5 nil\n");
}

TEST_F(Binding, FliesLocksAndFiresAsAPlayerDoes) {
  settings.room.weapons[0].lock_seconds = 0.2F;
  start(R"(
    local bot, last
    function on_join(game, ship)
      game:spawn(ship, { 0, 0, 20 })
      bot = game:find(game:add_ship("bot"))
      game:spawn(bot, { 0, 0, 0 })
      game:set_course(bot, { along = { 0, 0, 1 } })
      game:lock(bot, "dart", { ship })
      bot.enemy = ship
    end
    function on_tick(game)
      local fired, why = game:fire { ship = bot, target = bot.enemy }
      if why ~= last then print(fired, why, bot.position.z > 0) end
      last = why
    end)");
  match->join("ada", 0);
  run(20);
  EXPECT_EQ(printed + errors, "false no_lock false\ntrue nil true\nfalse cooldown true\n");
}

TEST_F(Binding, StrafesBoostsAndCrashes) {
  settings.room.level.boxes = {{{5, 0, 0}, {2, 20, 20}}};
  start(R"(
    local crab, racer
    function on_start(game)
      crab = game:add_ship("crab", { strafe_speed = 10, crash_damage = 3 })
      racer = game:add_ship("racer", { boost_speed = 20, boost_seconds = 5 })
      game:spawn(crab, { 0, 0, 0 })
      game:spawn(racer, { -5, 0, 0 })
      game:steer(crab, { strafe_right = 1 })
      game:steer(racer, { throttle = 1, buttons = 1 })
    end
    function on_crash(game, ship, speed)
      standard.on_crash(game, ship, speed)
      print(("%s %.0f %.0f %.0f"):format(ship.name, speed, ship.health, game:find(racer).velocity.z))
    end)");
  run(40);
  EXPECT_EQ(printed + errors, "crab 10 70 20\n");
}

TEST_F(Binding, SharesASalvoBetweenTargets) {
  settings.room.weapons = {{.salvo = 3, .locks = 2}};
  start(R"(
    function on_start(game)
      for i = 1, 4 do game:spawn(game:add_ship("ship"), { 5 * i, 0, 0 }) end
      game:launch { ship = 1, target = 2, other_targets = { game:find(3), 4 } }
    end
    function on_launch(game, result)
      print(result.order.other_targets[1])
      for i = 0, 2 do print(game:find_missile(result.first_missile + i).target) end
    end)");
  run(2);
  EXPECT_EQ(printed + errors, "3\n2\n3\n2\n");
}

TEST_F(Binding, GivesTheRoomItsOrders) {
  settings.modes = {"duel"};
  run_in_hook(R"(game:kick(ship, "rude") game:close_room("bedtime")
    print(game:change_mode("none"), game:change_mode("duel")))");
  EXPECT_EQ(printed + errors, "false true\n");
  EXPECT_EQ(match->orders().kicks.at(0).reason, "rude");
  EXPECT_EQ(match->orders().next_mode, "duel");
  EXPECT_EQ(match->orders().closing_reason, "bedtime");
}

TEST_F(Binding, VectorsHaveArithmetic) {
  run_in_hook(R"(local v = vector(3, 4, 0)
    print(v:length(), -v + { 1, 1, 1 }, 2 * v - v * 0.5, v / 2, v:normalized(), v == vector(v))
    print(v:distance { 3, 0, 0 }, v:dot(v), v:cross { 0, 0, 1 }, vector(0, 0, 0):normalized()))");
  EXPECT_EQ(printed + errors,
            "5.0 (-2, -3, 1) (4.5, 6, 0) (1.5, 2, 0) (0.6, 0.8, 0) true\n"
            "4.0 25.0 (4, -3, 0) (0, 0, 0)\n");
}

TEST_F(Binding, RandomNumbersFollowTheSeed) {
  const auto draw = [&](std::uint64_t seed) {
    settings.seed = seed;
    start("print(math.random(1 << 40), math.random())");
    return printed;
  };
  EXPECT_EQ(draw(1), draw(1));
  EXPECT_NE(draw(1), draw(2));
}

TEST_F(Binding, AResultKeepsItsShape) {
  run_in_hook(R"(local twice = { 1, 2.5, "x" }
    game:finish { a = twice, b = twice, empty = {}, by_id = { [7] = true }, winner = ship })");
  const Value result = match->take_result().value().result;
  EXPECT_EQ(result["b"], Value(ValueList{std::int64_t{1}, 2.5, std::string("x")}));
  EXPECT_EQ(result["empty"], Value(ValueTable{}));
  EXPECT_EQ(result["by_id"]["7"], Value(true));
  EXPECT_EQ(result["winner"]["name"].text_or(""), "ada");
}

TEST_F(Binding, AWrongCallNamesItsLineAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"game.tick()", "with a colon"},
      {"standard.on_join(ship)", "game must come first"},
      {"ship.health = 1", "game:set_health"},
      {"game:set_health(nil, 1)", "a ship or its id expected"},
      {"game:set_health(ship, 0/0)", "must be finite"},
      {"game:set_score(ship, 1 << 40)", "32 bits"},
      {"game:set_team(ship, 'green')", R"(no team green; it has 1 "red", 2 "blue")"},
      {"game:launch { ship = ship, weapon = 0 }", R"(no weapon 0; it has 1 "dart")"},
      {"game:launch { ship = ship, aim = { 0, 0, 0 } }", "aim must not be zero"},
      {"game:launch { ship = ship, other_targets = { 1 } }", "needs a target"},
      {"game:launch { ship = ship, other_targets = { true } }", "a list of ships"},
      {"game:fire { weapon = 1 }", "fire: it needs the ship"},
      {"game:lock(ship, 'dart', ship)", "a list of ships expected"},
      {"game:lock(ship, 'dart', { 'ada' })", "a list of ships expected"},
      {"game:set_course(ship, { boost = true })", "either a point as `to`"},
      {"game:set_course(ship, { along = { 1e30, 0, 0 } })", "along must be a vector"},
      {"game:set_class(ship, 'jet')", "no class jet; it has none"},
      {"game:tune(ship, { sped = 1 })", "strafe_speed, gravity"},
      {"game:ammunition(ship, 'laser')", "no weapon laser"},
      {"game:steer(ship, { buttons = 1 << 16 })", "buttons must be a whole number"},
      {"standard.on_hit(game, { weapon = 9 })", "no weapon 9"},
      {"game:spawn(ship, { 1, 2 })", "expected a pose"},
      {"game:add_object { kind = 'a', solidd = true }", "unknown key \"solidd\""},
      {"game:add_object {}", "1 to 32 bytes"},
      {"game:add_ship('a', { radius = -1 })", "radius must be a number from 0"},
      {"game:send('chat', 'hello')", "a ship or its id expected"},
      {"game:send(nil, 'chat', ('x'):rep(5000))", "at most 4096 bytes"},
      {"game:set_property('a', {})", "a property must be"},
      {"game:set_ship_property(99, 'a', 1)", "no such ship"},
      {"game:set_ship_property(ship, 'a', 1, 'me')", "invalid option 'me'"},
      {"game:forbid('no')", "belongs in on_fire"},
      {"local t = {} t.t = t game:finish(t)", "a table holds itself"},
      {"local t = {} for _ = 1, 20 do t = { t } end game:finish(t)", "at most 16 deep"},
      {"local t = {} for _ = 1, 9 do t = { t, t, t, t } end game:finish(t)", "at most 256 KiB"},
      {"game:finish { print }", "a function cannot leave"},
  };
  for (const auto& [body, cause] : cases) {
    run_in_hook(body);
    EXPECT_HAS(errors, "main.lua:2: ") << body;
    EXPECT_HAS(errors, cause);
    EXPECT_FALSE(match->is_finished());
  }
}

TEST_F(Binding, EveryBoundNameHasItsAnnotation) {
  settings.spawn_points = {{.heading = kForward}};
  settings.room.classes = {{"jet", {}, {0}}};
  settings.drones = {{.position = glm::vec3(5, 0, 0), .heading = kForward}};
  settings.room.weapons.push_back(
      {.name = "guard", .intercepts = true, .next = {.weapon = "dart", .after_seconds = 0.01F}});
  start(R"(
    local function list(owner, t)
      local names = {}
      for key, value in pairs(t) do
        names[#names + 1] = (owner == "Game" and type(value) == "function" and "game" or owner)
          .. "." .. key
      end
      print(table.concat(names, " "))
    end
    local settings = game:settings()
    list("Game", game) list("standard", standard) list("GameSettings", settings)
    list("RoomSpec", settings.room) list("Weapon", settings.room.weapons[1])
    list("SpawnPoint", settings.spawn_points[1]) list("DroneGroup", settings.drones[1])
    list("ShipClass", settings.room.classes[1])
    for name in pairs(standard) do if name ~= "end_round" then print(name) end end

    function on_join(game, ship)
      game:spawn(ship, { 0, 0, 0 })
      list("Ship", ship) list("Pose", ship.pose) list("ShipSpec", ship.spec)
      list("Controls", ship.controls)
      list("ShipTraits", ship.traits) list("RayHit", game:cast_ray({ 3, 0, 0 }, { 9, 0, 0 }))
      game:launch { ship = ship, aim = { 1, 0, 0 }, target = 1 }
    end
    function on_launch(game, result)
      list("LaunchResult", result) list("FireOrder", result.order)
      list("Missile", game:find_missile(result.first_missile))
      if result.order.target then
        game:launch { ship = result.order.ship, weapon = "guard",
                      target_missile = result.first_missile }
      end
    end
    function on_split(game, event, child)
      list("Missile", game:find_missile(child))
      list("NextStage", settings.room.weapons[event.weapon].next)
    end
    function on_hit(game, impact) list("Impact", impact) end
    function on_missile_end(game, event) list("MissileEnd", event) end)");
  match->join("ada", 0);
  run(30);
  ASSERT_EQ(errors, "");

  std::set<std::string> bound{"choose_spawn", "pose_facing"};
  std::istringstream words(printed);
  bound.insert(std::istream_iterator<std::string>(words), {});
  std::set<std::string> annotated = annotated_names("rules.lua");
  std::erase_if(annotated, [](const std::string& name) {
    return name.starts_with("ObjectSpec.") || name == "Ship.[string]";
  });

  std::vector<std::string> in_only_one;
  std::ranges::set_symmetric_difference(bound, annotated, std::back_inserter(in_only_one));
  EXPECT_EQ(in_only_one, std::vector<std::string>{});
}

TEST_F(Binding, EveryGlobalIsLuasOwnOrAnnotated) {
  start("for name in pairs(_G) do print(name) end");
  std::istringstream lua_names(
      "_G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal rawget "
      "rawlen rawset require select setmetatable string table tonumber tostring type utf8 "
      "game standard");
  std::set<std::string> known(std::istream_iterator<std::string>(lua_names), {});
  known.merge(annotated_names("rules.lua"));
  known.merge(annotated_names("vector.lua"));

  std::istringstream globals(printed);
  for (std::string name; globals >> name;) {
    EXPECT_TRUE(known.contains(name)) << name;
  }
  EXPECT_HAS(printed, "choose_spawn");
}

}  // namespace
}  // namespace homing
