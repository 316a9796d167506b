-- How a bot fights. It calls neither `game` nor `bot`, so that the rules' bots (seats.lua) and the
-- load test's (bots.lua) can share it.

---@alias AnyShip Ship|SeenShip

---@class View What a bot knows.
---@field ship AnyShip Its own.
---@field health number From 0 to 1.
---@field skill number From 0 to 1: the share of the time in which it fights.
---@field ammunition fun(weapon: string): number?
---@field seconds number Of play.
---@field enemies AnyShip[]
---@field pickups AnyShip[]
---@field threat? Missile|Threat The nearest missile that chases it.

---@class Shot
---@field weapon string
---@field aim? Vector Without one, it goes along the nose.
---@field target? AnyShip The shot waits until this is locked.
---@field missile? Missile|Threat To shoot down.

---@class Orders What a bot does next.
---@field course Course
---@field attack? Shot
---@field locks AnyShip[] For the attack's weapon, the best first.
---@field defence? Shot

local UP = vector(0, 1, 0)
local CANNON_SPEED = 700
local ATTENTION_SECONDS = 6

-- A point across the line to the enemy, and nearer until it is `range` away.
---@param ship AnyShip
---@param line Vector
---@param range number
---@return Vector
local function circling(ship, line, range)
  local inward = vector(line.x, 0, line.z):normalized()
  local side = ship.id % 2 == 0 and 1 or -1
  local approach = math.max(line:length() - range, 0)
  return ship.position + inward * approach + inward:cross(UP) * (100 * side)
end

-- Without this a bot would never miss.
---@param aim Vector
---@return Vector
local function shaky(aim)
  local wobble = vector(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5)
  return aim:normalized() + wobble * 0.1
end

-- For each class. `line` leads from the ship to the enemy.
---@type table<string, fun(view: View, enemy: AnyShip, line: Vector): Course, Shot?>
local attacks = {}

function attacks.jet(view, enemy, line)
  local nose, distance = view.ship.nose, line:length()
  if distance < 350 and nose:dot(line) < 0 then -- too near to turn in, so it flies on
    return { along = vector(nose.x, 0.1, nose.z), boost = true }
  elseif distance > 200 and view.ammunition("heater") > 0 then
    return { along = line, boost = distance > 900 }, { weapon = "heater", target = enemy }
  end
  local lead = line + enemy.velocity * (distance / CANNON_SPEED)
  local is_lined_up = distance < 450 and nose:dot(lead:normalized()) > 0.98
  return { along = lead }, is_lined_up and { weapon = "cannon", aim = shaky(lead) } or nil
end

function attacks.mech(view, enemy, line)
  local place = circling(view.ship, line, 350)
  local is_hovering = (view.seconds + 5 * view.ship.id) % 16 < 8
  local course = { to = vector(place.x, is_hovering and 160 or 0, place.z), facing = line }
  course.boost = line:length() > 600
  local weapon = view.ammunition("swarm") > 0 and "swarm" or "mortar"
  return course, { weapon = weapon, target = enemy }
end

function attacks.gunship(view, enemy, line)
  local place = circling(view.ship, line, 300)
  local weapon = line:length() > 350 and view.ammunition("lancer") > 0 and "lancer" or "rockets"
  return { to = vector(place.x, 240, place.z), facing = line }, { weapon = weapon, target = enemy }
end

local main_weapons = { jet = "heater", mech = "swarm", gunship = "lancer" }

---@param view View
---@return AnyShip?
local function wanted_pickup(view)
  for _, pickup in ipairs(view.pickups) do
    local is_wanted = pickup.kind == "repair" and view.health < 0.4
      or pickup.kind == "ammo" and view.ammunition(main_weapons[view.ship.class]) == 0
    if is_wanted and pickup.position:distance(view.ship.position) < 350 then
      return pickup
    end
  end
end

---@param ship AnyShip
---@param threat Missile|Threat
---@return Shot?
local function defence(ship, threat)
  local line = threat.position - ship.position
  if line:length() > 280 then
    return nil
  elseif ship.class == "jet" then
    return { weapon = "flare", aim = -ship.nose }
  end
  return { weapon = "flak", aim = line, missile = threat }
end

-- The easiest first. An enemy behind counts as three times as far.
---@param view View
local function sort_enemies(view)
  local effort = {}
  for _, enemy in ipairs(view.enemies) do
    local line = enemy.position - view.ship.position
    effort[enemy] = 2 * line:length() - view.ship.nose:dot(line)
  end
  table.sort(view.enemies, function(one, other) return effort[one] < effort[other] end)
end

---@param view View
---@return Orders
return function(view)
  local ship = view.ship
  local orders = { course = { to = UP * 300 }, locks = {} }

  assert(attacks[ship.class] and main_weapons[ship.class], "no tactics for " .. ship.class)
  sort_enemies(view)
  local enemy, attack = view.enemies[1], nil
  if enemy then
    orders.course, attack = attacks[ship.class](view, enemy, enemy.position - ship.position)
  end

  local pickup = wanted_pickup(view)
  if pickup then
    orders.course = { to = pickup.position, facing = orders.course.facing }
  end

  if (view.seconds + ship.id) / ATTENTION_SECONDS % 1 < view.skill then
    orders.attack = attack
    orders.locks = attack and attack.target and view.enemies or {}
    orders.defence = view.threat and defence(ship, view.threat)
  end
  return orders
end
