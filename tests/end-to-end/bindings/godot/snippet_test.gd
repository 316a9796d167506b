extends "checks.gd"
# Plays the manual's script with its fire key down, against a server with a drone ahead.


func run(servers: PackedStringArray) -> void:
	var script: GDScript = load("res://snippet.gd")
	var game: Node = script.new()
	var client: HomingClient = game.get("client")
	client.server = servers[0]
	root.add_child(game)
	await until(func() -> bool: return client.ships.size() == 2)
	Input.action_press("ui_accept")
	await until(func() -> bool: return client.roster()[1].health < 100)
