---@meta
-- The API of a scenario for homing-bots.

---A ship or an object, as a bot last heard of it.
---@class SeenShip
---@field id integer
---@field name string
---@field team integer From 1, or 0 for none.
---@field position Vector
---@field velocity Vector
---@field health number
---@field score integer
---@field kind string Empty for an ordinary ship.
---@field lockable boolean
---@field solid boolean
---@field listed boolean
---@field distance? number From the bot, while that is alive.

---@class Threat
---@field owner integer
---@field position Vector
---@field distance number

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

---Well inside the arena.
---@return Vector
function Bot:random_point() end

---The nearest missile that chases this bot.
---@return Threat?
function Bot:incoming() end

---@return {name: string, cooldown: number, lock_range: number, lock_angle: number}[]
function Bot:weapons() end

---@param seconds number
function Bot:wait(seconds) end

---Holds the stick.
---@param controls {pitch: number?, yaw: number?, roll: number?, throttle: number?}
function Bot:steer(controls) end

---Flies as a drone does, until told otherwise.
function Bot:wander() end

---Flies straight there and stops.
---@param point Point
---@return boolean arrived
function Bot:fly_to(point) end

---Chases the ship until it is within lock range and angle.
---@param ship SeenShip|integer|nil
---@param weapon? string
---@return boolean locked
function Bot:lock(ship, weapon) end

---Fires along the nose.
---@param target? SeenShip|integer
---@param weapon? string
---@return boolean sent
function Bot:fire(target, weapon) end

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
---@field token? string
---@field spectate? boolean
---@field transport? "auto"|"udp"|"tcp"
---@field encoding? "compact"|"plain"
---@field net? string

---@param declaration Scenario
function scenario(declaration) end

---@param declaration Group
function group(declaration) end
