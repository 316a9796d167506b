class_name HomingMissiles
extends MultiMeshInstance3D
## Draws a client's missiles in one call. Use one node for all of them, or one for each weapon.

@export var client: HomingClient
## Its nose points along -Z.
@export var mesh: Mesh
## By name. Empty draws every weapon's.
@export var weapon: String


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = mesh
	# A missile's place in the buffer changes from frame to frame.
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF


func _process(_delta: float) -> void:
	var index := Homing.ALL_WEAPONS
	if not weapon.is_empty() and client.room != null:
		index = client.room.find_weapon(weapon)
	var count := 0 if client.status.state == Homing.State.CLOSED else client.missile_count(index)
	# Resizing reallocates the GPU's buffer, so it is rare.
	if count > multimesh.instance_count or count < multimesh.instance_count >> 3:
		multimesh.visible_instance_count = 0
		multimesh.instance_count = nearest_po2(count)
	if count > 0:
		multimesh.buffer = client.missile_buffer(multimesh.instance_count, index)
	multimesh.visible_instance_count = count
