-- Each bot flies as a drone does, and fires 11 shots a second at random other ships.
-- The server accepts them all if its weapon has a short cooldown and locks in any direction.

scenario {
  duration = 30,
  thresholds = { "shots.unanswered==0", "shots.duplicated==0" },
}

local interval = 1 / 11

-- A lock that takes time is held for 2 s longer, and shots go unguided until it is made.
local function timed_target(bot, weapon)
  if bot:time() >= (bot.next_target_at or 0) then
    bot.next_target_at = bot:time() + weapon.lock_seconds + 2
    bot:set_locks { bot:random_enemy() }
  end
  local lock = bot:locks()[1]
  return lock and lock.progress == 1 and lock.id or nil
end

group {
  count = 64,
  behaviour = function(bot)
    bot:wander()
    bot:wait(interval * math.random()) -- so that the bots do not all fire in the same tick
    local weapon = bot:weapons()[1]
    local is_timed = weapon and weapon.lock_seconds > 0
    while true do
      if bot:ammunition() == 0 then
        bot:set_locks {}
      elseif is_timed then
        bot:fire(timed_target(bot, weapon))
      else
        bot:fire(bot:random_enemy())
      end
      bot:wait(interval)
    end
  end,
}
