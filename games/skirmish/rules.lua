-- Skirmish. The first team to reach kills_to_win takes the round, or the leader when time is up.

local pickups = require "pickups"
local seats = require "seats"

local config = game.config
local teams = game:settings().room.teams

local kills = { 0, 0 } -- for each team, since a ship that leaves takes its score along
local ends_at, is_over

---@param team integer
---@param count integer
local function set_kills(team, count)
  kills[team] = count
  game:set_property(teams[team], count)
end

local function start_round()
  ends_at = game:time() + config.round_seconds
  game:reset_weapons()
  for _, ship in ipairs(game:ships()) do
    game:set_score(ship, 0)
  end
  game:send(nil, "announce", "First to " .. config.kills_to_win)
end

---@param team integer
---@return Ship?
local function best_of(team)
  local best
  for _, ship in ipairs(game:ships()) do
    if ship.team == team and (not best or ship.score > best.score) then
      best = ship
    end
  end
  return best
end

local function end_round()
  is_over = true
  local team = kills[1] ~= kills[2] and (kills[1] > kills[2] and 1 or 2) or nil
  standard.end_round(game, team and best_of(team))
  game:finish { winner = teams[team], kills = { [teams[1]] = kills[1], [teams[2]] = kills[2] } }
end

---@param team integer
local function count_kill(team)
  if ends_at then
    set_kills(team, kills[team] + 1)
  end
end

function on_start(game)
  set_kills(1, 0)
  set_kills(2, 0)
end

function on_join(game, ship)
  standard.on_join(game, ship)
  seats.take(ship)
  game:send(nil, "chat", ship.name .. " joins " .. teams[ship.team])
  if not ends_at then
    start_round() -- until a player comes, the bots only practise
  end
end

function on_message(game, ship, kind, data)
  if kind == "chat" and #data <= 400 and game:time() >= (ship.may_speak_at or 0) then
    ship.may_speak_at = game:time() + 0.5
    game:send(nil, "chat", ship.name .. ": " .. data)
  elseif kind == "chat" then
    game:send(ship, "chat", "Not sent: too long, or too soon after your last line")
  end
end

function on_hit(game, impact)
  local victim = game:find(impact.ship)
  local health = victim.health
  standard.on_hit(game, impact)
  if victim.health < health then
    victim.attacker, victim.hurt_at = game:find(impact.by), game:time()
    if not victim.alive then
      count_kill(impact.team)
    end
  end
end

-- A crash under fire is the attacker's kill, or a losing pilot would fly into a hill.
function on_crash(game, ship, speed)
  local is_under_fire = ship.alive and ship.attacker and game:time() < ship.hurt_at + 5
  standard.on_crash(game, ship, speed)
  if is_under_fire and not ship.alive then
    game:set_score(ship.attacker, ship.attacker.score + 1)
    count_kill(ship.attacker.team)
  end
end

function on_tick(game)
  standard.on_tick(game)
  seats.update()
  pickups.update()
  if ends_at and not is_over then
    game:set_property("seconds_left", math.ceil(ends_at - game:time()))
    if game:time() >= ends_at or math.max(kills[1], kills[2]) >= config.kills_to_win then
      end_round()
    end
  end
end

-- A restart keeps the players, and gives the next round a result of its own.
function on_new_round(game)
  game:change_mode(game.mode)
end
