-- Repairs and ammunition. The first ship to touch one takes it, and it returns after a while.

local config = game.config
local room = game:settings().room

local HEIGHT = 40

---@type table<string, fun(ship: Ship)>
local effects = {
  repair = function(ship) game:set_health(ship, ship.spec.health) end,
  ammo = function(ship)
    for number, weapon in ipairs(room.weapons) do
      game:set_ammunition(ship, number, weapon.magazine)
    end
  end,
}

---@class Place
---@field kind "repair"|"ammo"
---@field position Vector
---@field due number When its pickup returns.
---@field object? integer The pickup, while it is there.

---@type Place[]
local places = {}
for number, pickup in ipairs(config.pickups) do
  local sky = room.level.size / 2
  local ground = game:cast_ray({ pickup.x, sky, pickup.z }, { pickup.x, -sky, pickup.z })
  assert(ground, "pickup " .. number .. " has no ground beneath it")
  assert(effects[pickup.kind], "pickup " .. number .. " is of a kind that has no effect")
  places[number] = { kind = pickup.kind, position = ground.position + { 0, HEIGHT, 0 }, due = 0 }
end

---@param place Place
---@return Ship?
local function taker_of(place)
  for _, ship in ipairs(game:ships()) do
    if ship.alive and ship.kind == "" then
      if ship.position:distance(place.position) <= config.pickup_radius + ship.spec.radius then
        return ship
      end
    end
  end
end

---@param place Place
local function update(place)
  if place.object then
    local taker = taker_of(place)
    if taker then
      effects[place.kind](taker)
      game:send(taker, "chat", "You picked up: " .. place.kind)
      game:remove_ship(place.object)
      place.object, place.due = nil, game:time() + config.pickup_seconds
    end
  elseif game:time() >= place.due then
    local spec = { radius = config.pickup_radius }
    place.object = game:add_object { kind = place.kind, position = place.position, spec = spec }
  end
end

return {
  -- Every fifth tick is often enough: even a boosting jet takes ten to cross one.
  update = function()
    for number = game:tick() % 5 + 1, #places, 5 do
      update(places[number])
    end
  end,
}
