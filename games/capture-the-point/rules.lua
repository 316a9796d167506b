-- Capture the point. A team gains time while it alone has ships in the point, and wins with
-- enough of it, or with more when the round ends. Shots cost ammunition, which pickups restore.

local config = game.config
local teams = game:settings().room.teams
local tick_seconds = 1 / game:settings().room.tick_rate

local held = { 0, 0 } -- seconds, for each team
local pickups = {}
local point, ends_at, is_over

local function announce(text)
  game:send(nil, "announce", text)
end

local function set_ammo(ship, ammo)
  game:set_ship_property(ship, "ammo", ammo, "owner")
end

local function players_touching(object)
  local touching = {}
  for _, ship in ipairs(game:ships()) do
    local reach = object.spec.radius + ship.spec.radius
    if ship.is_player and ship.alive and ship.position:distance(object.position) <= reach then
      table.insert(touching, ship)
    end
  end
  return touching
end

local effects = {
  ammo = function(ship) set_ammo(ship, config.ammo) end,
  repair = function(ship) game:set_health(ship, ship.spec.health) end,
}

local function update_pickup(pickup)
  if pickup.id then
    local taker = players_touching(game:find(pickup.id))[1]
    if taker then
      effects[pickup.kind](taker)
      game:send(taker, "chat", "You picked up: " .. pickup.kind)
      game:remove_ship(pickup.id)
      pickup.id, pickup.due = nil, game:time() + config.pickup_seconds
    end
  elseif game:time() >= pickup.due then
    local spec = { radius = 1 }
    pickup.id = game:add_object { kind = pickup.kind, position = pickup.position, spec = spec }
  end
end

-- The one team that has ships in the point, or 0.
local function holder()
  local team = 0
  for _, ship in ipairs(players_touching(point)) do
    if team ~= 0 and ship.team ~= team then
      return 0
    end
    team = ship.team
  end
  return team
end

local function finish()
  is_over = true
  local winner = held[1] ~= held[2] and teams[held[1] > held[2] and 1 or 2] or nil
  if winner then
    announce(winner .. " wins")
  else
    game:declare_draw()
  end
  game:finish { winner = winner, seconds_held = { [teams[1]] = held[1], [teams[2]] = held[2] } }
end

local function update_round()
  local team = holder()
  if team ~= 0 then
    held[team] = held[team] + tick_seconds
    game:set_property(teams[team], math.floor(held[team]))
    if team ~= point.team then
      announce(teams[team] .. " holds the point")
    end
  end
  game:set_team(point, team) -- clients colour it

  game:set_property("seconds_left", math.ceil(ends_at - game:time()))
  if game:time() >= ends_at or math.max(held[1], held[2]) >= config.seconds_to_win then
    finish()
  end
end

function on_start(game)
  standard.on_start(game)
  point = game:find(game:add_object { kind = "point", spec = { radius = config.point_radius } })
  for _, pickup in ipairs(config.pickups) do
    table.insert(pickups, { kind = pickup.kind, position = pickup.position, due = 0 })
  end
  for _, team in ipairs(teams) do
    game:set_property(team, 0)
  end
end

function on_join(game, ship)
  standard.on_join(game, ship)
  set_ammo(ship, config.ammo)
  ends_at = ends_at or game:time() + config.round_seconds -- the clock waits for the first player
  game:send(nil, "chat", ship.name .. " joins " .. teams[ship.team])
end

function on_message(game, ship, kind, data)
  if kind == "chat" and #data <= 400 and game:time() >= (ship.may_speak_at or 0) then
    ship.may_speak_at = game:time() + 0.5
    game:send(nil, "chat", ship.name .. ": " .. data)
  elseif kind == "chat" then
    game:send(ship, "chat", "Not sent: too long, or too soon after your last line")
  end
end

function on_fire(game, order)
  return game:ship_property(order.ship, "ammo") > 0, "Out of ammunition"
end

function on_launch(game, launch)
  local ship = game:find(launch.order.ship)
  if ship and launch.missiles > 0 then
    set_ammo(ship, game:ship_property(ship, "ammo") - 1)
  end
end

function on_hit(game, impact)
  standard.on_hit(game, impact)
  if not game:find(impact.ship).alive then
    set_ammo(impact.ship, config.ammo) -- for its next life
  end
end

function on_tick(game)
  standard.on_tick(game)
  for _, pickup in ipairs(pickups) do
    update_pickup(pickup)
  end
  if ends_at and not is_over then
    update_round()
  end
end
