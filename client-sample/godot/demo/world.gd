extends Node3D
## Draws the level, the ships and the explosions.

const FACETED: Shader = preload("faceted.gdshader")
const EXPLOSIONS: Array[Homing.EventType] = [
	Homing.EventType.HIT,
	Homing.EventType.BLOCKED,
	Homing.EventType.DETONATED,
	Homing.EventType.INTERCEPTED,
	Homing.EventType.DESTROYED,
]
const MOST_EXPLOSIONS := 64

@export var client: HomingClient
@export var missile_mesh: BoxMesh

# The radius of the room's usual ship, to which missiles and explosions are scaled.
var _unit := 1.0
var _level := Node3D.new()
var _explosions := Node3D.new()
var _models: Dictionary[int, Node3D]
var _ball := SphereMesh.new()
var _cube := BoxMesh.new()
var _dart := PrismMesh.new()
var _fire := StandardMaterial3D.new()


func _ready() -> void:
	add_child(_level)
	add_child(_explosions)
	_dart.size = Vector3(1, 1.3, 0.2)
	_fire.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_fire.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_fire.albedo_color = Color(1, 0.5, 0.15, 0.6)
	client.room_changed.connect(_build_level)
	client.ship_appeared.connect(_add_ship)
	client.ship_disappeared.connect(_remove_ship)
	client.event_occurred.connect(_explode)


func _process(_delta: float) -> void:
	var roster := client.roster()
	for id in _models:
		var radius := roster[id].radius if id in roster else 0.5
		_models[id].transform = client.ships[id].transform.scaled_local(Vector3.ONE * 2 * radius)


func _build_level(room: Homing.Room) -> void:
	for old in _level.get_children():
		old.queue_free()
	_unit = (room.ship if room.classes.is_empty() else room.classes[0].ship).radius
	missile_mesh.size = Vector3(0.2, 0.2, 1.4) * _unit
	var rock := _paint(Color.SLATE_GRAY)
	for sphere in room.spheres:
		var ball := _add_mesh(_level, _ball, rock)
		ball.position = sphere.centre
		ball.scale *= 2 * sphere.radius
	for box in room.boxes:
		_add_mesh(_level, _cube, rock).transform = box.transform.scaled_local(box.size)
	_add_mesh(_level, room.create_mesh(), _paint(Color.DARK_OLIVE_GREEN))


func _add_ship(ship: Homing.Ship) -> void:
	var roster := client.roster()
	var entry: Homing.RosterEntry = roster.get(ship.id, Homing.RosterEntry.new())
	var own: Homing.RosterEntry = roster.get(client.status.ship, Homing.RosterEntry.new())
	var model := Node3D.new()
	add_child(model)
	_models[ship.id] = model
	if not entry.kind.is_empty():
		_add_mesh(model, _ball, _paint(Color.MEDIUM_PURPLE))
		return
	var is_friend := entry == own or (entry.team != 0 and entry.team == own.team)
	var paint := _paint(Color.SKY_BLUE if is_friend else Color.TOMATO)
	_add_mesh(model, _dart, paint).rotation.x = -PI / 2


func _remove_ship(ship: Homing.Ship) -> void:
	_models[ship.id].queue_free()
	_models.erase(ship.id)


func _explode(event: Homing.Event) -> void:
	if event.type not in EXPLOSIONS or _explosions.get_child_count() >= MOST_EXPLOSIONS:
		return
	var flash := _add_mesh(_explosions, _ball, _fire)
	flash.position = event.position
	if event.type == Homing.EventType.HIT and event.ship in client.ships:
		flash.position = client.ships[event.ship].transform.origin + event.offset
	flash.scale *= 0.4 * _unit
	var size := _unit * (8 if event.type == Homing.EventType.DESTROYED else 3)
	var growth := flash.create_tween()
	growth.tween_property(flash, "scale", Vector3.ONE * size, 0.3)
	growth.tween_callback(flash.queue_free)


func _add_mesh(parent: Node3D, mesh: Mesh, material: Material) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = material
	parent.add_child(instance)
	return instance


func _paint(colour: Color) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = FACETED
	material.set_shader_parameter("colour", colour)
	return material
