class_name Homing
## What a [HomingClient] gives. Units are metres, seconds and degrees, and an id of 0 means none.
## The axes are Godot's: a nose points along -Z, and the level lies as its glTF file does.

enum State { CONNECTING, PLAYING, RESUMING, CLOSED }
enum Transport { AUTO, UDP, TCP }
enum Encoding { COMPACT, PLAIN }
enum ShotKind { ACCEPTED, REFUSED, ENDED }
enum EventType {
	LAUNCH,  ## [code]missile[/code] left [code]by[/code], chasing [code]ship[/code].
	HIT,  ## [code]missile[/code], fired by [code]by[/code], struck [code]ship[/code].
	EXPIRED,
	BLOCKED,  ## By an obstacle.
	DETONATED,
	LEFT_VIEW,  ## It flies on, but this client is no longer told about it.
	SPAWNED,
	DESTROYED,  ## [code]ship[/code] was, by [code]by[/code] if anyone.
	WON,
	DRAW,
	SPLIT,  ## Each child has a LAUNCH.
	INTERCEPTED,  ## By a missile of [code]ship[/code].
	DECOYED,  ## By a flare of [code]ship[/code].
}

## The first of the 16 buttons. What the others do is up to the rules.
const BUTTON_BOOST: int = 1
const ALL_WEAPONS: int = 256


class Status:
	var state: State = State.CLOSED
	var ship: int  ## The player's. 0 for a spectator.
	var message: String  ## Why it is resuming or closed, or the server's notice, for a person.
	var close_reason: String  ## A stable word such as "left", "unreachable" or "bad_token".
	var mode: String
	var restarts: int
	var level_progress: float = 1.0  ## From 0 up to 1 while the level's mesh is downloading.
	var tick: int
	var tick_fraction: float
	var transport: Transport
	var encoding: Encoding
	var round_trip_ms: float
	var jitter_ms: float
	var loss_percent: float
	var delay_ms: float
	var bytes_received: int
	var bytes_sent: int


class Room:
	var name: String
	var tick_rate: int
	var snapshot_rate: int
	var size: float  ## The edge of the cube, centred on the origin, that ships stay inside.
	var score_limit: int
	var ship: Dictionary  ## The keys of the settings' [code]ship[/code] table.
	var weapons: Array[Dictionary]  ## Each has the keys of a weapon's settings.
	var classes: Array[ShipClass]  ## Class 1 comes first.
	var teams: Array[String]  ## Team 1 comes first.
	var spheres: Array[Sphere]
	var boxes: Array[Box]
	var mesh_hash: int  ## Names the level's mesh. 0 without one.
	var vertices: PackedVector3Array
	var indices: PackedInt32Array

	## Its place in [member weapons], or -1.
	func find_weapon(weapon_name: String) -> int:
		return weapons.find_custom(func(each: Dictionary) -> bool: return each.name == weapon_name)

	## The level's triangles, without normals or materials.
	func create_mesh() -> ArrayMesh:
		var mesh := ArrayMesh.new()
		if not indices.is_empty():
			var arrays: Array = []
			arrays.resize(Mesh.ARRAY_MAX)
			arrays[Mesh.ARRAY_VERTEX] = vertices
			arrays[Mesh.ARRAY_INDEX] = indices
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		return mesh


class ShipClass:
	var name: String
	var ship: Dictionary  ## The keys of the settings' [code]ship[/code] table.
	var weapons: Array[int]  ## Those that its players may fire.


class Sphere:
	var centre: Vector3
	var radius: float


class Box:
	var transform: Transform3D
	var size: Vector3


## A ship's line on the scoreboard. Every ship has one, alive or dead, in view or not.
class RosterEntry:
	var id: int
	var name: String
	var team: int  ## From 1.
	var team_name: String
	var ship_class: int  ## From 1.
	var kind: String  ## An object's, such as a pickup's. Empty for an ordinary ship.
	var radius: float
	var health: float
	var full_health: float
	var score: int
	var is_player: bool
	var alive: bool
	var lockable: bool
	var solid: bool
	var listed: bool  ## It belongs on a scoreboard.


class Ship:
	var id: int
	var life: int  ## Changes when the ship respawns.
	var transform: Transform3D
	var velocity: Vector3


class Missile:
	var id: int  ## From 2^62 up while the server has yet to name the player's own missile.
	var shot: int  ## Set on the player's own missiles.
	var weapon: int
	var owner: int
	var target: int
	var target_missile: int  ## What it chases in place of a ship.
	var ancestor: int  ## For a stage or a cluster's child: the missile that was fired.
	var launched: int  ## The tick.
	var transform: Transform3D
	var speed: float
	var opacity: float  ## 0 while a predicted hit awaits the server's verdict.


## What a pilot's instruments show. Like the ship, it is predicted.
class Cockpit:
	var ship: Dictionary  ## Its class's settings, as the rules have tuned them.
	var ammunition: Array[Magazine]  ## By weapon.
	var locks: Array[Lock]  ## One for each target given to [method HomingClient.lock].
	var warnings: Array[Lock]  ## Ships that are locking this one: the 8 furthest along.
	var boost_seconds: float  ## Left of a boost that is burning.
	var boost_cooldown: float


class Magazine:
	var shots: int  ## Left. -1 for a weapon without a magazine.
	var reload_seconds: float


class Lock:
	var ship: int
	var weapon: int
	var progress: float  ## 1 once locked.


class Event:
	var type: EventType
	var tick: int
	var missile: int
	var weapon: int
	var ship: int
	var by: int
	var position: Vector3
	var offset: Vector3  ## For a hit: draw the explosion this far from the ship as it is drawn.


## Every shot is accepted or refused once, and an accepted shot then ends once.
class ShotNews:
	var shot: int
	var kind: ShotKind
	var refusal: String  ## A stable word such as "no_lock".
	var reason: String  ## The rules' words, if they forbade it.
	var first_missile: int
	var missiles: int
	var hits: int


class Message:
	var tick: int
	var kind: String
	var data: PackedByteArray

	## Other players may have written it, so never show it as BBCode.
	func text() -> String:
		return data.get_string_from_utf8()
