extends "checks.gd"
# Plays the demo by its keys, against a server with a drone ahead and rules that echo chat.


func run(_servers: PackedStringArray) -> void:
	var scene: PackedScene = load("res://demo.tscn")
	var demo := scene.instantiate()
	root.add_child(demo)
	var client: HomingClient = demo.get_node("Client")
	var missiles: HomingMissiles = demo.get_node("Missiles")
	var chat: Label = demo.get_node("Hud/Chat")
	await until(func() -> bool: return client.own_ship() != null)

	press(KEY_SPACE, true)
	await until(func() -> bool: return missiles.multimesh.visible_instance_count > 0)
	await until(func() -> bool: return client.roster()[1].health < 100)
	press(KEY_SPACE, false)

	press(KEY_W, true)
	await until(func() -> bool: return client.own_ship().transform.origin.z > 0.5)
	press(KEY_W, false)

	for key: Key in [KEY_ENTER, KEY_H, KEY_I, KEY_ENTER]:
		press(key, true)
		press(key, false)
		await process_frame
		await process_frame
	await until(func() -> bool: return chat.text == "godot: HI")
	check(root.gui_get_focus_owner() == null, "the keys fly the ship again")


func press(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.unicode = key if key < KEY_SPECIAL else KEY_NONE
	event.pressed = is_down
	Input.parse_input_event(event)
