extends Control
## The readout, the target's marker, and chat.

const CHAT_LINES := 6

@export var client: HomingClient
@export var pilot: DemoPilot

var _lines: Array[String]
var _last_shot: String

@onready var _readout: Label = $Readout
@onready var _chat: Label = $Chat
@onready var _entry: LineEdit = $Entry


func _ready() -> void:
	client.message_received.connect(_on_message)
	client.shot_updated.connect(_on_shot)
	_entry.text_submitted.connect(_say)
	_entry.editing_toggled.connect(_on_editing_toggled)


func _process(_delta: float) -> void:
	_readout.text = _describe()
	queue_redraw()


func _unhandled_key_input(event: InputEvent) -> void:
	if event.is_pressed() and (event as InputEventKey).keycode == KEY_ENTER:
		_entry.grab_focus()
		_entry.edit()


func _draw() -> void:
	var locks := client.cockpit().locks
	var target: Homing.Ship = client.ships.get(pilot.target)
	if target == null or locks.is_empty() or pilot.is_position_behind(target.transform.origin):
		return
	var centre := pilot.unproject_position(target.transform.origin)
	var progress := locks[0].progress
	draw_arc(centre, 24, 0, TAU, 32, Color.GRAY, 1, true)
	var colour := Color.GREEN if progress == 1 else Color.ORANGE
	draw_arc(centre, 24, 0, TAU * progress, 32, colour, 2, true)


func _describe() -> String:
	var status := client.status
	if status.level_progress < 1 and status.state != Homing.State.CLOSED:
		return "Loading the level: %d%%" % (100 * status.level_progress)
	if status.state != Homing.State.PLAYING:
		return status.message if status.message else "Joining " + client.server
	var text := "%d missiles   %d ms" % [client.missile_count(), status.round_trip_ms]
	var own: Homing.RosterEntry = client.roster().get(status.ship)
	if own == null:
		return text
	var cockpit := client.cockpit()
	var shots := cockpit.ammunition[pilot.weapon].shots
	text += "\nHealth %d   Score %d   Thrust %d%%" % [own.health, own.score, 100 * pilot.throttle]
	text += "\n" + client.room.weapons[pilot.weapon].name
	text += " x%d" % shots if shots >= 0 else ""
	text += "   " + _last_shot
	if not client.missiles(own.id).is_empty():
		text += "\nMISSILE"
	elif not cockpit.warnings.is_empty():
		text += "\nLOCK WARNING"
	return text


func _on_shot(news: Homing.ShotNews) -> void:
	if news.kind == Homing.ShotKind.REFUSED:
		_last_shot = news.reason if news.reason else news.refusal.capitalize()
	else:
		_last_shot = "Hit" if news.hits > 0 else ""


func _on_message(message: Homing.Message) -> void:
	if message.kind in ["chat", "announce"]:
		_show(message.text())


func _on_editing_toggled(is_editing: bool) -> void:
	if not is_editing:
		_entry.release_focus()


func _say(text: String) -> void:
	_entry.clear()
	var rejection := client.send_text("chat", text) if text else ""
	if rejection:
		_show(rejection)


func _show(line: String) -> void:
	_lines.append(line.replace("\n", " "))
	_lines = _lines.slice(-CHAT_LINES)
	_chat.text = "\n".join(_lines)
