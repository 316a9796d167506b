-- A load test: players of every class, who fight as the rules' own bots do. A room seats eight.
--   homing-bots games/skirmish/bots.lua
--   homing-bots games/skirmish/bots.lua --bots 128 --rooms 16

local tactics = require "tactics"

scenario {
  duration = 120,
  thresholds = { "outcomes.hit>0", "shots.unanswered==0", "shots.duplicated==0" },
}

---@param bot Bot
---@param ship SeenShip
---@return View
local function view_of(bot, ship)
  local view = { ship = ship, enemies = {}, pickups = bot:objects(), seconds = bot:time() }
  view.health = ship.health / ship.full_health
  view.skill = 1
  view.ammunition = function(weapon) return (bot:ammunition(weapon)) end
  view.threat = bot:incoming()
  for _, enemy in ipairs(bot:enemies()) do
    view.enemies[#view.enemies + 1] = bot:ship(enemy)
  end
  return view
end

---@param bot Bot
---@param shot? Shot
local function fire(bot, shot)
  if shot and bot:is_ready(shot.weapon) then
    local lock = bot:locks()[1]
    if not shot.target or lock and lock.id == shot.target.id and lock.progress == 1 then
      bot:fire(shot.target or shot.missile, shot.weapon, shot.aim)
    end
  end
end

---@param bot Bot
---@param ship SeenShip
local function play(bot, ship)
  local orders = tactics(view_of(bot, ship))
  bot:set_course(orders.course)
  bot:set_locks(orders.locks, orders.attack and orders.attack.weapon)
  fire(bot, orders.attack)
  fire(bot, orders.defence)
end

---@param bot Bot
local function behaviour(bot)
  bot.has_greeted = bot.has_greeted or bot:send("chat", "Good luck!")
  local ship = bot:ship()
  if ship then
    play(bot, ship)
  end
  bot:wait(0.1)
end

for _, team in ipairs { "red", "blue" } do
  group { name = "jet", class = "jet", team = team, count = 2, behaviour = behaviour }
  group { name = "mech", class = "mech", team = team, behaviour = behaviour }
  group { name = "gunship", class = "gunship", team = team, behaviour = behaviour }
end
