extends "checks.gd"
# The servers have the settings in combat.toml and in echo_game.hpp.

enum { LANCER, MINE, GUARD }

var jet: HomingClient
var mech: HomingClient
var seen: Array[String]


func run(servers: PackedStringArray) -> void:
	jet = join({server = servers[0], team = "red"})
	await jet.room_changed
	mech = join({server = servers[0], team = "blue", ship_class = "mech"})
	await until(func() -> bool: return jet.ships.size() == 2 and mech.ships.size() == 2)
	the_room_is_in_godots_axes()
	await a_mine_is_in_the_buffer_and_is_shot_down()
	await a_locked_shot_kills_and_the_foe_changes_class()
	await right_is_right()
	await a_handler_may_leave()
	await a_game_talks_and_restarts(servers[1])
	await bad_options_close_it()


func join(options: Dictionary[String, Variant]) -> HomingClient:
	var client := HomingClient.new()
	for key in options:
		client.set(key, options[key])
	root.add_child(client)
	client.join()
	return client


func event_of(client: HomingClient, type: Homing.EventType) -> Homing.Event:
	var event: Homing.Event = await client.event_occurred
	while event.type != type:
		event = await client.event_occurred
	return event


func the_room_is_in_godots_axes() -> void:
	var own := jet.own_ship().transform
	var foe := jet.ships[mech.status.ship].transform.origin
	check(foe.distance_to(Vector3(-3, 1, 12)) < 0.01, "X is negated")
	check((foe * own).distance_to(Vector3(3, 1, -12)) < 0.01, "the foe is ahead and to the right")
	check(is_equal_approx(own.basis.determinant(), 1), "a transform is no mirror")

	var room := jet.room
	check(room.teams == ["red", "blue"] and room.find_weapon("guard") == GUARD, "names")
	check(room.weapons[GUARD].intercepts == true and room.weapons[MINE].next.count == 3, "weapons")
	check(room.weapons[LANCER].muzzles[1] == Vector3.RIGHT, "muzzles")
	check(room.classes[1].weapons == [GUARD] and room.classes[1].ship.radius == 1, "classes")
	check(jet.cockpit().ship.strafe_speed == 3, "the ship's own settings")

	var corners := room.create_mesh().get_faces()
	check(corners.size() == 3 and Vector3(5, -10, 0) in corners, "the level lies as its file does")
	check(Plane(corners[0], corners[1], corners[2]).normal == Vector3.UP, "and has the same front")
	check(DirAccess.get_files_at(jet.level_cache).size() == 1, "it is cached")


func a_mine_is_in_the_buffer_and_is_shot_down() -> void:
	var aim := Vector3(0.6, 0, 0.8)
	jet.fire(MINE, aim)
	await until(func() -> bool: return mech.missile_count(MINE) == 1)
	var mine := mech.missiles()[0]
	check(mine.transform.basis.z.distance_to(-aim) < 0.01, "a missile's -Z is its aim")
	var b := mech.missile_buffer(2)
	var drawn := Transform3D(
		Vector3(b[0], b[4], b[8]), Vector3(b[1], b[5], b[9]),
		Vector3(b[2], b[6], b[10]), Vector3(b[3], b[7], b[11])
	)
	check(drawn.is_equal_approx(mine.transform), "the buffer has the same transform")
	check(b.size() == 24 and b.count(0) >= 12, "the rest of the buffer is zero")
	check(mech.missile_count(LANCER) == 0 and mech.missiles(mech.status.ship).is_empty(), "filters")

	mech.fire_at_missile(GUARD, Vector3.FORWARD, mine.id)
	check((await event_of(mech, Homing.EventType.INTERCEPTED)).missile == mine.id, "interception")


func a_locked_shot_kills_and_the_foe_changes_class() -> void:
	var foe := mech.status.ship
	var shot := jet.fire(LANCER, Vector3.BACK, foe)
	var news: Homing.ShotNews = await jet.shot_updated
	while news.shot != shot:
		news = await jet.shot_updated
	check(news.kind == Homing.ShotKind.REFUSED and news.refusal == "no_lock", "a refusal")

	jet.lock(LANCER, [foe])
	var is_locked := func(lock: Homing.Lock) -> bool: return lock.progress == 1
	await until(func() -> bool: return mech.cockpit().warnings.any(is_locked))
	jet.fire(LANCER, Vector3.BACK, foe)
	var gone: Homing.Ship = await mech.ship_disappeared
	check(gone.id == foe and mech.own_ship() == null, "the foe is destroyed")
	mech.choose_class(1)
	await until(func() -> bool: return jet.roster()[foe].ship_class == 1)
	check(jet.cockpit().ammunition[LANCER].shots == 1, "a shot is spent")


func right_is_right() -> void:
	var start := jet.own_ship().transform
	jet.steer(0, 0, 0, 0, Vector2.RIGHT)
	await until(func() -> bool: return jet.own_ship().transform.origin.length() > 0.2)
	check((jet.own_ship().transform.origin * start).x > 0.19, "strafing right is along the basis's X")
	jet.steer(0, 0.2, 0, 0, Vector2.ZERO, Homing.BUTTON_BOOST)
	await until(func() -> bool: return absf(jet.own_ship().transform.basis.z.x) > 0.05)
	check((-jet.own_ship().transform.basis.z).dot(start.basis.x) > 0, "yaw turns toward it")
	check(jet.cockpit().boost_seconds > 0, "the boost burns")
	jet.drop()
	await until(func() -> bool: return jet.stats().resumes == 1)


func a_handler_may_leave() -> void:
	mech.ship_appeared.connect(func(_ship: Homing.Ship) -> void: seen.append("appeared"))
	mech.ship_disappeared.connect(func(_ship: Homing.Ship) -> void: seen.append("gone"))
	mech.closed.connect(func(reason: String, _message: String) -> void: seen.append(reason))
	mech.leave()
	seen.clear()
	mech.ship_appeared.connect(func(_ship: Homing.Ship) -> void: mech.leave())
	mech.join()
	await mech.closed
	check(seen.count("appeared") == seen.count("gone") and seen.back() == "left", str(seen))
	check(mech.fire(0, Vector3.BACK) == 0 and mech.send_text("a", "b") != "", "a closed client")


func a_game_talks_and_restarts(server: String) -> void:
	var client := join({server = server, mode = "wide", player_name = "Зоя"})
	var message: Homing.Message = await client.message_received
	check(message.kind == "welcome" and message.text() == "Зоя", "text")
	await until(func() -> bool: return client.property("ammo", client.status.ship) == 3)
	check(client.properties().whole == 9007199254740993 and client.property("flag") == true, "values")
	check(client.property("ammo") == null and client.property_bytes("text").size() == 3, "bytes")
	check(client.room.boxes[0].transform.origin.z == 30, "the level")

	check("4096" in client.send_text("big", "x".repeat(4097)), "a limit")
	client.send("raw", [0, 255, 0])
	message = await client.message_received
	check(message.data == PackedByteArray([0, 255, 0]), "any bytes")

	client.send_text("mode", "brief")
	var room: Homing.Room = await client.room_changed
	check(room.boxes.is_empty() and client.status.mode == "brief", "the restart")
	await until(func() -> bool: return client.status.close_reason == "finished")


func bad_options_close_it() -> void:
	var client := join({server = "127.0.0.1:port"})
	await client.closed
	check(client.status.close_reason == "bad_options" and "port" in client.status.message, "why")
