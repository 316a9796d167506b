---@meta
-- The API of a game's Lua rules. Units are metres, seconds and degrees.

---A ship's table or its id.
---@alias ShipRef Ship|integer

---A team's number from 1, or its name. 0 is no team.
---@alias TeamRef integer|string

---A weapon's number from 1, or its name.
---@alias WeaponRef integer|string

---@alias PropertyValue boolean|number|string|nil

---@class Pose
---@field position Vector
---@field rotation {x: number, y: number, z: number, w: number}

---The keys of the [ship] table.
---@class ShipSpec
---@field radius? number
---@field speed? number
---@field turn_rate? number
---@field health? number When it is full.
---@field acceleration? number 0 reaches any speed at once.
---@field strafe_speed? number
---@field gravity? number
---@field boost_speed? number 0 is no boost.
---@field boost_seconds? number
---@field boost_cooldown? number
---@field crash_damage? number For each metre a second into an obstacle.

---@class ShipClass
---@field name string
---@field ship ShipSpec
---@field weapons integer[] Those that its players may fire, from 1.

---The throttle runs from 0 to 1, and the other axes from -1 to 1.
---@class Controls
---@field pitch? number Positive lifts the nose.
---@field yaw? number Positive turns right.
---@field roll? number Positive dips the right wing.
---@field throttle? number
---@field strafe_right? number
---@field strafe_up? number
---@field buttons? integer 1 << n for each button n that is down. Button 0 boosts.

---@class ShipTraits
---@field kind string What clients draw. Empty for an ordinary ship.
---@field lockable boolean Players and drones may fire at it.
---@field solid boolean Missiles and blasts hit it.
---@field listed boolean It belongs on a scoreboard.

---It always shows the ship as it is now. You may keep it, and add fields of your own.
---@class Ship
---@field id integer
---@field name string
---@field team integer From 1, or 0 for none.
---@field is_player boolean
---@field class? string Its class's name.
---@field spec ShipSpec
---@field controls Controls Where its pilot holds the stick.
---@field health number
---@field score integer
---@field alive boolean
---@field since integer The tick at which it was last added, spawned or destroyed.
---@field pose Pose
---@field position Vector
---@field nose Vector Where it points, of length 1.
---@field velocity Vector
---@field traits ShipTraits
---@field kind string As traits.kind.
---@field claims table Those of the player's token.
---@field [string] any

---@class ObjectSpec
---@field kind string What clients draw. At most 32 bytes.
---@field name? string
---@field pose? Pose|Point
---@field position? Point
---@field spec? ShipSpec
---@field team? TeamRef
---@field lockable? boolean
---@field solid? boolean
---@field listed? boolean

---@class FireOrder
---@field ship integer
---@field weapon integer From 1.
---@field aim Vector
---@field target? integer
---@field target_missile? integer In place of `target`, if the weapon intercepts.
---@field other_targets integer[] The salvo's missiles go to `target` and to these in turn.

---@class LaunchResult
---@field order FireOrder
---@field first_missile? integer A salvo's ids are consecutive.
---@field missiles integer 0 if nothing was launched.

---As of the last tick that was played.
---@class Missile
---@field id integer
---@field weapon integer From 1.
---@field owner integer Who may have left since.
---@field team integer Its owner's when it was fired.
---@field target? integer
---@field target_missile? integer What it chases in place of a ship.
---@field ancestor? integer For a child of `next`: the missile that was fired.
---@field pose Pose
---@field position Vector
---@field velocity Vector

---A missile's effect on one ship.
---@class Impact
---@field missile integer
---@field weapon integer From 1.
---@field by integer The missile's owner, who may have left since.
---@field ship integer
---@field position Vector Of the explosion.
---@field direct boolean False if the ship was only within the blast.
---@field team integer That the missile was fired for.
---@field strength number The share of the weapon's damage that its blast_falloff leaves.

---@class MissileEnd
---@field type "hit"|"expired"|"blocked"|"detonated"|"split"|"intercepted"|"decoyed"
---@field missile integer
---@field weapon integer From 1.
---@field tick integer
---@field by integer Its owner.
---@field ship? integer The one that it hit, or whose missile intercepted or decoyed it.
---@field position Vector
---@field offset Vector For a hit, from the ship's centre.

---@class RayHit
---@field position Vector Of the ball's centre.
---@field distance number
---@field ship? integer nil for an obstacle.

---@class NextStage
---@field weapon string Empty if the missile becomes nothing.
---@field count integer
---@field spread number
---@field after_seconds number
---@field within number

---The keys of a [[weapons]] table.
---@class Weapon
---@field name string
---@field law "slerp"|"pursuit"|"lead"|"proportional"
---@field speed number
---@field turn_rate number
---@field lifetime number
---@field radius number
---@field damage number
---@field cooldown number
---@field lock_range number
---@field lock_angle number
---@field on_target_lost "coast"|"hover"|"retarget"|"detonate"
---@field break_orbit boolean
---@field acceleration number
---@field top_speed number
---@field homing_delay number
---@field salvo integer
---@field spread number
---@field blast_radius number
---@field navigation_gain number
---@field muzzles Vector[]
---@field inherit_velocity number
---@field gravity number
---@field aim_offset Vector
---@field spiral_radius number
---@field seeker_angle number
---@field arming_seconds number
---@field passes_teammates boolean
---@field blast_falloff number
---@field blast_shelter boolean
---@field intercepts boolean
---@field decoy_range number
---@field decoy_chance number
---@field next NextStage
---@field lock_seconds number
---@field locks integer
---@field magazine integer 0 is unlimited.
---@field reload_seconds number

---@class SpawnPoint
---@field position Vector
---@field heading? Vector
---@field team string Empty serves every team.

---@class DroneGroup
---@field count integer
---@field speed number
---@field turn_rate number
---@field fire_rate number
---@field weapon string
---@field team string
---@field position? Vector
---@field heading? Vector

---@class RoomSpec
---@field tick_rate integer
---@field snapshot_rate integer
---@field level {size: number}
---@field ship ShipSpec
---@field weapons Weapon[]
---@field classes ShipClass[] The first is the default.
---@field teams string[]
---@field score_limit integer 0 is none.

---@class GameSettings
---@field room RoomSpec
---@field seed integer
---@field missiles_per_room integer
---@field max_rewind_seconds number
---@field spawn_points SpawnPoint[]
---@field drones DroneGroup[]
---@field respawn_seconds number
---@field friendly_fire boolean
---@field spawn_protection_seconds number
---@field config table
---@field mode string
---@field modes string[] Those that change_mode may name, besides this one.

---Changes reach the world in the next tick, in the order given, but ships show them at once.
---@class Game
---@field config table The settings' [game].
---@field mode string
---@field room string The room's name.
game = {}

---@return GameSettings
function game:settings() end

---The last tick that was played.
---@return integer
function game:tick() end

---Seconds of play since the room opened or restarted.
---@return number
function game:time() end

---From 0 up to 1. It follows the settings' seed.
---@return number
function game:random() end

---Alive or dead, objects too, by rising id. One that is added enters the list after this hook.
---@return Ship[]
function game:ships() end

---@param ship ShipRef?
---@return Ship?
function game:find(ship) end

---Those of a player's token. Empty without one.
---@param ship ShipRef
---@return table
function game:claims(ship) end

---Whether a ball could move between the points without touching an obstacle.
---@param from Point
---@param to Point
---@param radius? number
---@return boolean
function game:is_clear(from, to, radius) end

---Whether a ball would be outside every living, solid ship.
---@param centre Point
---@param radius? number
---@param except? ShipRef
---@return boolean
function game:is_vacant(centre, radius, except) end

---The first obstacle, or living and solid ship, that a moving ball would touch.
---@param from Point
---@param to Point
---@param radius? number
---@param except? ShipRef
---@return RayHit?
function game:cast_ray(from, to, radius, except) end

---Adds a ship that the rules fly. It is dead until spawned.
---@param name string
---@param spec? ShipSpec What it leaves out is as for players.
---@param team? TeamRef
---@return integer? id nil if the room is full.
function game:add_ship(name, spec, team) end

---Adds and spawns a pickup, a marker or a turret.
---@param object ObjectSpec
---@return integer? id nil if the room is full.
function game:add_object(object) end

---Does nothing to a player's ship.
---@param ship ShipRef
function game:remove_ship(ship) end

---Brings a dead ship to life with full health, or teleports a living one.
---@param ship ShipRef
---@param pose Pose|Point
function game:spawn(ship, pose) end

---@param ship ShipRef
---@param by? ShipRef
function game:destroy(ship, by) end

---Holds until the next call. Does nothing to a player's ship.
---@param ship ShipRef
---@param controls Controls
function game:steer(ship, controls) end

---An autopilot flies a ship of yours, around obstacles, until the next set_course or steer.
---@param ship ShipRef
---@param course Course
function game:set_course(ship, course) end

---Glides a living ship there in one tick. Missiles keep chasing it.
---@param ship ShipRef
---@param pose Pose|Point
function game:move(ship, pose) end

---Kept between 0 and full. A ship at 0 lives until it is destroyed.
---@param ship ShipRef
---@param health number
function game:set_health(ship, health) end

---@param ship ShipRef
---@param score integer
function game:set_score(ship, score) end

---@param ship ShipRef
---@param team TeamRef?
function game:set_team(ship, team) end

---Gives a ship, alive or dead, that class's spec and weapons. It keeps its share of its health.
---@param ship ShipRef
---@param class integer|string Its number from 1, or its name.
function game:set_class(ship, class) end

---Changes one ship's spec, until its class is next set.
---@param ship ShipRef
---@param spec ShipSpec What it leaves out stays as the ship has it.
function game:tune(ship, spec) end

---The shots in a ship's magazine.
---@param ship ShipRef
---@param weapon WeaponRef
---@return integer? shots nil for a weapon without a magazine.
function game:ammunition(ship, weapon) end

---Kept between 0 and the weapon's magazine. A dead ship spawns with full ones all the same.
---@param ship ShipRef
---@param weapon WeaponRef
---@param shots integer
function game:set_ammunition(ship, weapon, shots) end

---Fires free of cooldown, locks and magazines. Unless told, it is the first weapon, along the nose.
---@param order {ship: ShipRef, weapon: WeaponRef?, aim: Point?, target: ShipRef?, other_targets: ShipRef[]?, target_missile: integer?}
function game:launch(order) end

---Says whom a ship of yours is locking, until the next call. Their players are warned.
---@param ship ShipRef
---@param weapon WeaponRef
---@param targets ShipRef[] Past the weapon's `locks` they are left out.
function game:lock(ship, weapon, targets) end

---As launch, for a ship of yours, but bound by class, cooldown, locks and magazines as a player is.
---@param order {ship: ShipRef, weapon: WeaponRef?, aim: Point?, target: ShipRef?, target_missile: integer?}
---@return boolean fired
---@return string? refusal
function game:fire(order) end

---Within on_fire: forbids the shot, and tells the shooter why.
---@param reason? string
function game:forbid(reason) end

---@param centre Point
---@param range number math.huge gives them all.
---@param visit fun(missile: Missile)
function game:visit_missiles(centre, range, visit) end

---@param missile Missile|integer|nil
---@return Missile? missile nil if it has ended.
function game:find_missile(missile) end

---@param missile Missile|integer
---@param target ShipRef? nil chases nothing.
function game:retarget(missile, target) end

---Ends a missile where it is, with its weapon's blast.
---@param missile Missile|integer
function game:detonate(missile) end

---Ends every missile harmlessly, ends every cooldown and fills every magazine.
function game:reset_weapons() end

---@param to ShipRef? nil is every client.
---@param kind string At most 32 bytes.
---@param data? string|number At most 4096 bytes.
function game:send(to, kind, data) end

---@param key string
---@param value PropertyValue nil removes it.
function game:set_property(key, value) end

---@param ship ShipRef
---@param key string
---@param value PropertyValue nil removes it.
---@param audience? "all"|"team"|"owner" Without one it keeps its own, and a new one is for all.
function game:set_ship_property(ship, key, value, audience) end

---@param key string
---@return PropertyValue
function game:property(key) end

---@param ship ShipRef
---@param key string
---@return PropertyValue
function game:ship_property(ship, key) end

---Tells the clients that the ship has won, for its team if it has one. Play goes on.
---@param ship ShipRef
function game:declare_win(ship) end

---Tells the clients that the round has no winner. Play goes on.
function game:declare_draw() end

---@param ship ShipRef
---@param reason? string
function game:kick(ship, reason) end

---Restarts the room in that mode, with the same players.
---@param mode string
---@return boolean exists
function game:change_mode(mode) end

---Ends the match. The result goes to the matchmaker, and the room closes a few seconds later.
---@param result? any
function game:finish(result) end

---Closes the room without a result.
---@param reason? string
function game:close_room(reason) end

---A safe spawn point of the ship's team, or without any a random free place.
---@param game Game
---@param ship ShipRef
---@return Pose
function choose_spawn(game, ship) end

---With the nose along `direction`, and no roll.
---@param position Point
---@param direction Point
---@return Pose
function pose_facing(position, direction) end

-- The hooks. Define those that you need.

---The room has opened.
---@param game Game
function on_start(game) end

---A player has joined. The ship is dead until spawned.
---@param game Game
---@param ship Ship
function on_join(game, ship) end

---A player is leaving. The ship is removed afterwards.
---@param game Game
---@param ship Ship
function on_leave(game, ship) end

---A player's shot has passed the checks of cooldown, ammunition and lock. Return false to forbid it.
---@param game Game
---@param order FireOrder
---@return boolean? allowed
---@return string? reason
function on_fire(game, order) end

---A missile or its blast has reached a ship.
---@param game Game
---@param impact Impact
function on_hit(game, impact) end

---At the end of every tick.
---@param game Game
function on_tick(game) end

---After each shot that was allowed, and each game:launch.
---@param game Game
---@param result LaunchResult
function on_launch(game, result) end

---Once for every missile.
---@param game Game
---@param event MissileEnd
function on_missile_end(game, event) end

---A missile has become its weapon's `next`. The children's ids are consecutive.
---@param game Game
---@param event MissileEnd
---@param first_child integer
---@param children integer
function on_split(game, event, first_child, children) end

---A missile was shot down by `interceptor`, which event.ship fired.
---@param game Game
---@param event MissileEnd
---@param interceptor integer
function on_intercepted(game, event, interceptor) end

---A missile has left event.ship for that ship's flare, and flies on.
---@param game Game
---@param event MissileEnd
---@param flare integer
function on_decoyed(game, event, flare) end

---A player, alive or dead, has sent a message. Trust nothing in it.
---@param game Game
---@param ship Ship
---@param kind string
---@param data string
function on_message(game, ship, kind, data) end

---A player who is dead, or is about to be given to on_join, asks for a class.
---@param game Game
---@param ship Ship
---@param class string
---@return boolean? allowed false keeps the class that it has.
function on_class(game, ship, class) end

---A player, alive or dead, has pressed a button.
---@param game Game
---@param ship Ship
---@param button integer From 0, which also boosts, to 15.
function on_press(game, ship, button) end

---A ship has run into an obstacle.
---@param game Game
---@param ship Ship
---@param speed number Into the obstacle. Over 1.
function on_crash(game, ship, speed) end

---From standard.on_tick, a while after standard.end_round.
---@param game Game
function on_new_round(game) end

---The built-in game, for your hooks to call.
standard = {}

---Adds the drones.
---@param game Game
function standard.on_start(game) end

---Chooses a team, and spawns the ship.
---@param game Game
---@param ship Ship
function standard.on_join(game, ship) end

---Does nothing.
---@param game Game
---@param ship Ship
function standard.on_leave(game, ship) end

---Allows the shot.
---@param game Game
---@param order FireOrder
---@return boolean allowed
function standard.on_fire(game, order) end

---Damages, destroys and scores.
---@param game Game
---@param impact Impact
function standard.on_hit(game, impact) end

---Respawns, flies the drones and starts new rounds.
---@param game Game
function standard.on_tick(game) end

---Does nothing.
---@param game Game
---@param result LaunchResult
function standard.on_launch(game, result) end

---Does nothing.
---@param game Game
---@param event MissileEnd
function standard.on_missile_end(game, event) end

---Does nothing.
---@param game Game
---@param event MissileEnd
---@param first_child integer
---@param children integer
function standard.on_split(game, event, first_child, children) end

---Does nothing.
---@param game Game
---@param event MissileEnd
---@param interceptor integer
function standard.on_intercepted(game, event, interceptor) end

---Does nothing.
---@param game Game
---@param event MissileEnd
---@param flare integer
function standard.on_decoyed(game, event, flare) end

---Does nothing.
---@param game Game
---@param ship Ship
---@param kind string
---@param data string
function standard.on_message(game, ship, kind, data) end

---Allows the class.
---@param game Game
---@param ship Ship
---@param class string
---@return boolean allowed
function standard.on_class(game, ship, class) end

---Does nothing.
---@param game Game
---@param ship Ship
---@param button integer
function standard.on_press(game, ship, button) end

---Takes the ship's crash_damage for each metre a second, and may destroy it.
---@param game Game
---@param ship Ship
---@param speed number
function standard.on_crash(game, ship, speed) end

---Resets the weapons and scores, and respawns everyone.
---@param game Game
function standard.on_new_round(game) end

---Declares the win, or with nil a draw. A new round starts after the respawn time.
---@param game Game
---@param winner? ShipRef
function standard.end_round(game, winner) end
