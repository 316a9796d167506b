-- How a bot fights. It calls neither `game` nor `bot`, so that the rules' bots (seats.lua) and the
-- load test's (bots.lua) can share it.

---@alias AnyShip Ship|SeenShip

---@class View What a bot knows.
---@field ship AnyShip Its own.
---@field health number From 0 to 1.
---@field ammunition fun(weapon: string): number?
---@field seconds number Of play.
---@field enemies AnyShip[]
---@field pickups AnyShip[]
---@field threat? Missile|Threat The nearest missile that chases it.

---@class Orders What it does about that.
---@field course Course
---@field targets AnyShip[] To lock, the best first.
---@field weapon string To fire once the first target is locked.
---@field aim? Vector Without one, it fires along the nose.
---@field defence? Defence

---@alias Defence {weapon: string, aim: Vector, missile?: Missile|Threat}

local UP = vector(0, 1, 0)
local CANNON_SPEED = 700

-- Across the line to the enemy, and in or out until it is `range` away.
---@param ship AnyShip
---@param line Vector
---@param range number
---@return Vector
local function circling(ship, line, range)
  local inward = vector(line.x, 0, line.z):normalized()
  local side = ship.id % 2 == 0 and 1 or -1
  return ship.position + inward * (line:length() - range) + inward:cross(UP) * (100 * side)
end

-- Each gives a course, a weapon and perhaps an aim. `line` leads from the ship to the enemy.
---@type table<string, fun(view: View, enemy: AnyShip, line: Vector): Course, string, Vector?>
local attacks = {}

function attacks.jet(view, enemy, line)
  local ship, distance = view.ship, line:length()
  local aim = line + enemy.velocity * (distance / CANNON_SPEED)
  if distance < 250 and ship.nose:dot(line) < 0 then -- too near to turn in, so it flies on
    return { along = vector(ship.nose.x, 0.1, ship.nose.z), boost = true }, "cannon", aim
  elseif distance < 300 or view.ammunition("heater") == 0 then
    return { along = aim }, "cannon", aim
  end
  return { along = line, boost = distance > 900 }, "heater"
end

function attacks.mech(view, _, line)
  local place = circling(view.ship, line, 350)
  local is_hovering = (view.seconds + 5 * view.ship.id) % 16 < 8
  local to = vector(place.x, is_hovering and 160 or 0, place.z)
  local weapon = view.ammunition("swarm") > 0 and "swarm" or "mortar"
  return { to = to, facing = line, boost = line:length() > 600 }, weapon
end

function attacks.gunship(view, _, line)
  local place = circling(view.ship, line, 300)
  local is_far = line:length() > 350 and view.ammunition("lancer") > 0
  return { to = vector(place.x, 240, place.z), facing = line }, is_far and "lancer" or "rockets"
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
---@return Defence?
local function defence(ship, threat)
  local line = threat.position - ship.position
  if ship.class == "jet" and line:length() < 250 then
    return { weapon = "flare", aim = -ship.nose }
  elseif ship.class ~= "jet" and line:length() < 200 then
    return { weapon = "flak", aim = line, missile = threat }
  end
end

---@param view View
---@return Orders
return function(view)
  local ship = view.ship
  local effort = {} -- an enemy behind counts as three times as far
  for _, enemy in ipairs(view.enemies) do
    local line = enemy.position - ship.position
    effort[enemy] = 2 * line:length() - ship.nose:dot(line)
  end
  table.sort(view.enemies, function(one, other) return effort[one] < effort[other] end)

  local enemy = view.enemies[1] or { position = UP * 300, velocity = UP * 0 }
  local course, weapon, aim = attacks[ship.class](view, enemy, enemy.position - ship.position)
  local pickup = wanted_pickup(view)
  return {
    course = pickup and { to = pickup.position, facing = course.facing } or course,
    weapon = weapon,
    aim = aim,
    targets = view.enemies,
    defence = view.threat and defence(ship, view.threat),
  }
end
