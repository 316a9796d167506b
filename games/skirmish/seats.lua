-- Bots sit in every seat that no player has. They are bound by the same locks, cooldowns and
-- magazines as players.

local tactics = require "tactics"

local settings = game:settings()
local room = settings.room

local TICKS_BETWEEN_THOUGHTS = 6
local LOOKOUT_RANGE = 300

---@class Seat
---@field team integer
---@field class string Its bot's.
---@field name string Its bot's.
---@field player? Ship
---@field bot? Ship

---@type Seat[]
local seats = {}
for team, team_name in ipairs(room.teams) do
  for number = 1, game.config.seats do
    local class = room.classes[(number - 1) % #room.classes + 1].name
    table.insert(seats, { team = team, class = class, name = team_name .. "-bot-" .. number })
  end
end

---@param ship Ship
---@return View
local function view_of(ship)
  local view = { ship = ship, enemies = {}, pickups = {}, seconds = game:time() }
  view.health = ship.health / ship.spec.health
  view.skill = game.config.bot_skill
  view.ammunition = function(weapon) return game:ammunition(ship, weapon) end
  for _, other in ipairs(game:ships()) do
    if other.alive and other.team ~= ship.team then
      table.insert(other.kind == "" and view.enemies or view.pickups, other)
    end
  end
  local nearest = math.huge
  game:visit_missiles(ship.position, LOOKOUT_RANGE, function(missile)
    if missile.target == ship.id and missile.position:distance(ship.position) < nearest then
      view.threat, nearest = missile, missile.position:distance(ship.position)
    end
  end)
  return view
end

-- A shot that is not ready is refused, and costs nothing.
---@param ship Ship
---@param shot? Shot
local function fire(ship, shot)
  if shot then
    game:fire {
      ship = ship, weapon = shot.weapon, aim = shot.aim,
      target = shot.target, target_missile = shot.missile and shot.missile.id,
    }
  end
end

---@param ship Ship
local function play(ship)
  local orders = tactics(view_of(ship))
  game:set_course(ship, orders.course)
  game:lock(ship, orders.attack and orders.attack.weapon or 1, orders.locks)
  fire(ship, orders.attack)
  fire(ship, orders.defence)
end

---@param seat Seat
local function update(seat)
  if not seat.bot then
    seat.bot = game:find(game:add_ship(seat.name, nil, seat.team))
    game:set_class(seat.bot, seat.class)
    game:spawn(seat.bot, choose_spawn(game, seat.bot))
  elseif seat.bot.alive then
    play(seat.bot)
  elseif game:tick() - seat.bot.since >= settings.respawn_seconds * room.tick_rate then
    game:spawn(seat.bot, choose_spawn(game, seat.bot))
  end
end

---@param seat Seat
---@return boolean
local function is_free(seat)
  return not game:find(seat.player)
end

-- The last free seat of the team, since the first ones give its bots one of each class.
---@param team? integer
---@return Seat?
local function free_seat(team)
  for number = #seats, 1, -1 do
    if is_free(seats[number]) and (not team or seats[number].team == team) then
      return seats[number]
    end
  end
end

return {
  -- Seats a player on its team, or on the other if that is full.
  ---@param player Ship
  take = function(player)
    local seat = free_seat(player.team) or free_seat()
    if not seat then
      return game:kick(player, "Every seat is taken")
    elseif seat.team ~= player.team then
      game:set_team(player, seat.team)
      game:spawn(player, choose_spawn(game, player))
    end
    if seat.bot then
      game:remove_ship(seat.bot)
    end
    seat.player, seat.bot = player, nil
  end,

  update = function()
    for number, seat in ipairs(seats) do
      if (game:tick() + number) % TICKS_BETWEEN_THOUGHTS == 0 and is_free(seat) then
        update(seat)
      end
    end
  end,
}
