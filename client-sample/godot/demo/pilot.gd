class_name DemoPilot
extends Camera3D
## Joins, follows the player's ship, and turns keys into commands.

@export var client: HomingClient

var weapon := 0
var target := 0
var throttle := 0.0

var _slot := 0
var _cooldown := 0.0


func _ready() -> void:
	# After "--" come any of the client's options, such as --server=HOST:PORT or --spectate=true.
	for argument in OS.get_cmdline_user_args():
		var parts := argument.trim_prefix("--").split("=", true, 1)
		if parts.size() != 2 or parts[0] not in client:
			printerr("Not an option of HomingClient, as --NAME=VALUE: ", argument)
			get_tree().quit(2)
			return
		client.set(parts[0], parts[1] if client.get(parts[0]) is String else str_to_var(parts[1]))
	client.room_changed.connect(_on_room_changed)
	client.join()


func _process(delta: float) -> void:
	var own := client.own_ship()
	var roster := client.roster()
	if own == null or own.id not in roster:
		target = 0
		return
	transform = own.transform.translated_local(Vector3(0, 3, 9) * roster[own.id].radius)

	throttle = clampf(throttle + delta * _axis(KEY_S, KEY_W), 0, 1)
	client.steer(
		_axis(KEY_DOWN, KEY_UP),
		_axis(KEY_LEFT, KEY_RIGHT),
		_axis(KEY_Q, KEY_E),
		throttle,
		Vector2(_axis(KEY_A, KEY_D), _axis(KEY_F, KEY_R)),
		Homing.BUTTON_BOOST if _is_down(KEY_SHIFT) else 0
	)

	# The number keys count only the weapons that the ship's class carries.
	var ship_class := roster[own.id].ship_class
	var carried: Array = range(client.room.weapons.size())
	if ship_class != 0:
		carried = client.room.classes[ship_class - 1].weapons
	if carried.is_empty():
		return
	weapon = carried[mini(_slot, carried.size() - 1)]

	var nose := -own.transform.basis.z
	target = _choose_target(own, nose, roster)
	if target == 0:
		client.lock(weapon, [])
	else:
		client.lock(weapon, [target])
	_cooldown -= delta
	if _is_down(KEY_SPACE) and _cooldown <= 0:
		_cooldown = client.room.weapons[weapon].cooldown
		client.fire(weapon, nose, target)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := (event as InputEventKey).physical_keycode
	if key >= KEY_1 and key <= KEY_9:
		_slot = key - KEY_1


func _on_room_changed(room: Homing.Room) -> void:
	weapon = 0
	far = 3 * room.size
	look_at_from_position(Vector3(0, 0.3, 0.6) * room.size, Vector3.ZERO)


# The enemy that is nearest to the nose, of those that the weapon can lock.
func _choose_target(
	own: Homing.Ship, nose: Vector3, roster: Dictionary[int, Homing.RosterEntry]
) -> int:
	var lock_range: float = client.room.weapons[weapon].lock_range
	var least: float = client.room.weapons[weapon].lock_angle
	var team := roster[own.id].team
	var best := 0
	for ship: Homing.Ship in client.ships.values():
		var entry: Homing.RosterEntry = roster.get(ship.id)
		if ship == own or entry == null or not entry.lockable or (team != 0 and entry.team == team):
			continue
		var line := ship.transform.origin - own.transform.origin
		var angle := rad_to_deg(nose.angle_to(line))
		if line.length() <= lock_range and angle <= least:
			best = ship.id
			least = angle
	return best


func _axis(negative: Key, positive: Key) -> float:
	return float(_is_down(positive)) - float(_is_down(negative))


func _is_down(key: Key) -> bool:
	var is_typing := get_viewport().gui_get_focus_owner() != null
	return Input.is_physical_key_pressed(key) and not is_typing
