class_name HomingClient
extends Node
## A connection to a homing server.
##
## Set its options and call [method join]. Each frame it moves on to the present before other nodes
## process, and emits what has happened. What it gives is already interpolated and predicted.

signal state_changed(state: Homing.State)
## On joining, and when the room restarts. Build the level, and forget all that is held by id.
signal room_changed(room: Homing.Room)
## A ship has spawned or come into view. A respawn is a disappearance and an appearance.
signal ship_appeared(ship: Homing.Ship)
signal ship_disappeared(ship: Homing.Ship)
signal event_occurred(event: Homing.Event)
signal shot_updated(news: Homing.ShotNews)
signal message_received(message: Homing.Message)
## For good. [param reason] is a stable word, and [param message] is for a person to read.
signal closed(reason: String, message: String)

@export var server: String = "127.0.0.1:7777"
@export var player_name: String = "pilot"
@export var room_name: String
## The mode to open the room in, if this client is its first.
@export var mode: String
@export var team: String
@export var ship_class: String
@export var spectate: bool
## A folder to keep levels' meshes in. Empty keeps none.
@export var level_cache: String = "user://levels"

@export_group("Trust")
## Without any of these a loopback server is trusted, and others need a public authority.
@export var fingerprint: String
## A real file: one inside an exported game's pack cannot be read.
@export var ca_file: String
@export var insecure: bool

@export_group("Network")
@export var transport: Homing.Transport
@export var encoding: Homing.Encoding
@export var predict: bool = true
## A bad network to simulate, in each direction.
@export var latency_ms: float
@export var jitter_ms: float
@export var loss_percent: float

## Not exported, so that it is never saved in a scene.
var token: String

var status := Homing.Status.new()
## Null until the client has joined.
var room: Homing.Room
## Those that are alive and in view, by id. Each frame has new objects.
var ships: Dictionary[int, Homing.Ship]

var _native := HomingNative.new()
# Those still to be emitted. If a handler leaves or joins, the signals of that wait their turn.
var _signals: Array[Callable]
# Why the options cannot work. It is told in the next frame, as any other failure would be.
var _refusal: String


func _init() -> void:
	# The server does not pause with the game, and drops a client that falls silent.
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = -100


func _process(_delta: float) -> void:
	if status.state == Homing.State.CLOSED:
		return
	if not _refusal.is_empty():
		_close("bad_options", _refusal)
		return
	_check(_native.advance())
	var present := Homing.Status.new()
	var seen: Array[Homing.Ship] = []
	var events: Array[Homing.Event] = []
	var shots: Array[Homing.ShotNews] = []
	var messages: Array[Homing.Message] = []
	_native.read_status(present)
	_native.read_ships(seen)
	_native.read_events(events)
	_native.read_shots(shots)
	_native.take_messages(messages)

	var news: Array[Callable] = []
	for event in events:
		news.append(event_occurred.emit.bind(event))
	for shot in shots:
		news.append(shot_updated.emit.bind(shot))
	for message in messages:
		news.append(message_received.emit.bind(message))
	_move_on(present, seen, news)


## Starts to connect, and never blocks. Every failure comes as [signal closed].
func join() -> void:
	leave()
	room = null
	_refusal = _native.open(
		self, ProjectSettings.globalize_path(ca_file), ProjectSettings.globalize_path(level_cache)
	)
	var connecting := Homing.Status.new()
	connecting.state = Homing.State.CONNECTING
	_move_on(connecting, [], [])


## Gives up the ship at once. Freeing the node does this too.
func leave() -> void:
	_native.close()
	if status.state != Homing.State.CLOSED:
		_close("left", "")


## Null while the player is dead, or for a spectator.
func own_ship() -> Homing.Ship:
	return ships.get(status.ship)


## Holds until the next call. Positive is nose up, nose right, right wing down, and strafing right
## and up. The throttle runs from 0 to 1, and the other axes from -1 to 1.
func steer(
	pitch: float, yaw: float, roll: float, throttle: float, strafe := Vector2.ZERO, buttons := 0
) -> void:
	_check(_native.steer(pitch, yaw, roll, throttle, strafe.x, strafe.y, buttons))


## Says which ships the player is locking, and holds until the next call.
func lock(weapon: int, targets: Array[int]) -> void:
	_check(_native.lock(weapon, targets))


## Returns the shot's id, or 0 if nothing was sent: there is no ship, or 64 shots await answers.
func fire(weapon: int, aim: Vector3, target := 0) -> int:
	return _native.fire(weapon, aim, target)


## The same at an enemy missile, for a weapon that intercepts.
func fire_at_missile(weapon: int, aim: Vector3, missile: int) -> int:
	return _native.fire_at_missile(weapon, aim, missile)


## Asks for a class, from 1. The ship gets it while it is dead, if the rules allow it.
func choose_class(number: int) -> void:
	_check(_native.choose_class(number))


## Sends the room's rules a message. Returns "", or a sentence that says why nothing was sent.
func send(kind: String, data: PackedByteArray) -> String:
	return "not in a room" if status.state == Homing.State.CLOSED else _native.send(kind, data)


func send_text(kind: String, text: String) -> String:
	return send(kind, text.to_utf8_buffer())


## For testing a game: cuts the connection as a failing network would, and resumes after a pause.
func drop(pause_ms := 0) -> void:
	_check(_native.drop(pause_ms))


## Every ship and object of the room, by id.
func roster() -> Dictionary[int, Homing.RosterEntry]:
	var entries: Array[Homing.RosterEntry] = []
	_native.read_roster(entries)
	var by_id: Dictionary[int, Homing.RosterEntry] = {}
	for entry in entries:
		by_id[entry.id] = entry
	return by_id


func cockpit() -> Homing.Cockpit:
	var result := Homing.Cockpit.new()
	_native.read_cockpit(result)
	return result


## All of them, or those that chase the ship [param target]. It makes an object for each, so draw
## them with [HomingMissiles] instead.
func missiles(target := 0) -> Array[Homing.Missile]:
	var result: Array[Homing.Missile] = []
	_native.read_missiles(result, target)
	return result


func missile_count(weapon := Homing.ALL_WEAPONS) -> int:
	return _native.missile_count(weapon)


## For [member MultiMesh.buffer], with 3D transforms and neither colours nor custom data. Instances
## past the last missile are zero, and so is the scale of one that should be hidden.
func missile_buffer(instances: int, weapon := Homing.ALL_WEAPONS) -> PackedFloat32Array:
	return _native.missile_buffer(weapon, instances)


## One of the room's, or of a ship's: a bool, an int, a float, a String, or null if it is not set.
func property(key: String, ship := 0) -> Variant:
	return _native.property(key, ship)


## The exact bytes of one that is not UTF-8 text.
func property_bytes(key: String, ship := 0) -> PackedByteArray:
	return _native.property_bytes(key, ship)


func properties(ship := 0) -> Dictionary[String, Variant]:
	var result: Dictionary[String, Variant] = {}
	_native.read_properties(result, ship)
	return result


## Counts for a network overlay, named as in the C API's homing_stats.
func stats() -> Dictionary:
	var result: Dictionary = {}
	_native.read_stats(result)
	return result


func _close(reason: String, message: String) -> void:
	var last := Homing.Status.new()
	last.close_reason = reason
	last.message = message
	_move_on(last, [], [])


# Changes all state before the first signal, so that a handler sees one whole frame.
func _move_on(present: Homing.Status, seen: Array[Homing.Ship], news: Array[Callable]) -> void:
	var is_closed := present.state == Homing.State.CLOSED
	var is_new_room := (
		present.state in [Homing.State.PLAYING, Homing.State.RESUMING]
		and (room == null or present.restarts != status.restarts)
	)
	var before := ships
	ships = {}
	if not is_closed:
		for ship in seen:
			ships[ship.id] = ship

	var is_in_handler := not _signals.is_empty()
	for ship: Homing.Ship in before.values():
		if is_new_room or not _holds(ships, ship):
			_signals.append(ship_disappeared.emit.bind(ship))
	if is_new_room:
		room = Homing.Room.new()
		_native.read_room(room)
		_signals.append(room_changed.emit.bind(room))
	for ship: Homing.Ship in ships.values():
		if is_new_room or not _holds(before, ship):
			_signals.append(ship_appeared.emit.bind(ship))
	_signals.append_array(news)
	if present.state != status.state:
		_signals.append(state_changed.emit.bind(present.state))
	if is_closed:
		_signals.append(closed.emit.bind(present.close_reason, present.message))

	status = present
	if not is_in_handler:
		var next := 0
		while next < _signals.size():
			_signals[next].call()
			next += 1
		_signals.clear()


static func _holds(by_id: Dictionary[int, Homing.Ship], ship: Homing.Ship) -> bool:
	return ship.id in by_id and by_id[ship.id].life == ship.life


# A command without a connection is no mistake, since a connection may close at any time.
func _check(error: Variant) -> void:
	if error and status.state != Homing.State.CLOSED and _refusal.is_empty():
		push_error("HomingClient: ", error)
