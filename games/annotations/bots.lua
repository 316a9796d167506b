---@meta
-- The API of a scenario for homing-bots.

---A ship or an object, as a bot last heard of it.
---@class SeenShip
---@field id integer
---@field name string
---@field team integer From 1, or 0 for none.
---@field position Vector
---@field velocity Vector
---@field nose Vector Of length 1.
---@field radius number
---@field class? string
---@field health number
---@field full_health number
---@field score integer
---@field kind string Empty for an ordinary ship.
---@field lockable boolean
---@field solid boolean
---@field listed boolean
---@field distance? number From the bot, while that is alive.

---@class Threat
---@field missile integer
---@field owner integer
---@field weapon string
---@field position Vector
---@field velocity Vector
---@field distance number
---@field seconds number Until it arrives, less the round trip. math.huge if it is drawing away.
---@field chasing boolean False if it is only on course for the bot.

---@class Lock
---@field id integer The other ship.
---@field weapon string
---@field progress number 0 while out of the weapon's sight, and 1 once locked.

---@class SeenEvent
---@field type string Such as "hit", "split", "intercepted", "decoyed" or "destroyed".
---@field ship? integer
---@field by? integer
---@field position Vector
---@field missile? integer
---@field weapon? string

---@class CarriedWeapon
---@field name string
---@field cooldown number
---@field lock_range number
---@field lock_angle number
---@field lock_seconds number
---@field locks integer
---@field magazine integer 0 is unlimited.
---@field intercepts boolean
---@field decoy_range number

---You may add fields of your own.
---@class Bot
---@field number integer
---@field name string
---@field [string] any
local Bot = {}

---Seconds since the bot first joined.
---@return number
function Bot:time() end

---That ship or its own. nil while it is dead or out of view.
---@param ship? SeenShip|integer
---@return SeenShip?
function Bot:ship(ship) end

---Those in view, the nearest first.
---@param kind? string
---@return SeenShip[]
function Bot:objects(kind) end

---One of the room's, or of a ship's.
---@param key string
---@param ship? SeenShip|integer
---@return boolean|number|string|nil
function Bot:property(key, ship) end

---@return {ship: integer?, room: string, mode: string, restarts: integer}
function Bot:status() end

---Why a shot was last refused since the previous call, and the rules' words if they forbade it.
---@return string? refusal
---@return string? reason
function Bot:refusal() end

---The living, lockable ships that are not teammates.
---@return integer[]
function Bot:enemies() end

---@return integer?
function Bot:nearest_enemy() end

---@return integer?
function Bot:random_enemy() end

---Well inside the arena, and not under its terrain.
---@return Vector
function Bot:random_point() end

---The nearest missile that chases this bot.
---@return Threat?
function Bot:incoming() end

---Up to 16 missiles that chase this bot or are on course for it, the nearest first.
---@return Threat[]
function Bot:threats() end

---Those since the previous call that name this bot as `ship` or `by`: the newest 256.
---@return SeenEvent[]
function Bot:events() end

---Those that its class carries.
---@return CarriedWeapon[]
function Bot:weapons() end

---The room's, each with its `name`, the names of its `weapons` and every key of [ship].
---@return table[]
function Bot:classes() end

---@param weapon? string
---@return number shots math.huge without a magazine.
---@return number reload_seconds Until an empty one is full.
function Bot:ammunition(weapon) end

---Whether it is alive, and the weapon is loaded and has cooled down.
---@param weapon? string
---@return boolean
function Bot:is_ready(weapon) end

---One for each target of set_locks.
---@return Lock[]
function Bot:locks() end

---The ships that are locking this one.
---@return Lock[]
function Bot:warnings() end

---The aim at which an unguided shot would meet it. nil while the bot is dead.
---@param target SeenShip|Threat
---@param weapon? string
---@return Vector?
function Bot:lead(target, weapon) end

---Above the obstacle under that point, or under the bot. nil if there is none.
---@param point? Point
---@return number?
function Bot:altitude(point) end

---Where a moving ball would first touch an obstacle.
---@param from Point
---@param to Point
---@param radius? number
---@return {position: Vector, distance: number}?
function Bot:cast_ray(from, to, radius) end

---Asks for the class, which it gets when it is next dead, if the rules allow it.
---@param name string
function Bot:choose_class(name) end

---Presses a button and lets it go.
---@param button integer From 0, which boosts, to 15.
function Bot:press(button) end

---Flies it until told otherwise.
---@param course Course
function Bot:set_course(course) end

---Says whom it is locking, until the next call.
---@param ships (SeenShip|integer)[] Past the weapon's `locks` they are left out.
---@param weapon? string
function Bot:set_locks(ships, weapon) end

---@param seconds number
function Bot:wait(seconds) end

---Holds the stick.
---@param controls {pitch: number?, yaw: number?, roll: number?, throttle: number?, strafe_right: number?, strafe_up: number?, buttons: integer?}
function Bot:steer(controls) end

---Flies as a drone does, until told otherwise.
function Bot:wander() end

---Flies there and stops.
---@param point Point
---@return boolean arrived
function Bot:fly_to(point) end

---Chases the ship until it is locked.
---@param ship SeenShip|integer|nil
---@param weapon? string
---@return boolean locked
function Bot:lock(ship, weapon) end

---Fires along `aim`. Without one it leads a missile, and otherwise fires along the nose.
---@param target? SeenShip|Threat|integer
---@param weapon? string
---@param aim? Point
---@return boolean sent
function Bot:fire(target, weapon, aim) end

---Flies across the missile's path for a second.
---@param missile Threat
function Bot:dodge(missile) end

---Sends the rules a message.
---@param kind string
---@param data? string|number
---@return boolean sent
---@return string? why_not
function Bot:send(kind, data) end

---The next message from the rules, waiting at most that long for one.
---@param seconds? number
---@return string? kind
---@return string? data
function Bot:receive(seconds) end

---Cuts the connection, and returns once it has resumed.
---@param seconds? number
function Bot:drop(seconds) end

---Leaves, and returns once it has joined as a new player.
---@param seconds? number
function Bot:rejoin(seconds) end

---@class Scenario
---@field duration? number
---@field stages? {duration: number, target: integer}[]
---@field thresholds? string[]
---@field seed? integer

---@class Group
---@field behaviour? fun(bot: Bot) It runs again whenever it returns.
---@field count? integer
---@field name? string
---@field room? string
---@field rooms? integer
---@field mode? string
---@field team? string
---@field class? string
---@field token? string
---@field spectate? boolean
---@field transport? "auto"|"udp"|"tcp"
---@field encoding? "compact"|"plain"
---@field net? string

---@param declaration Scenario
function scenario(declaration) end

---@param declaration Group
function group(declaration) end
