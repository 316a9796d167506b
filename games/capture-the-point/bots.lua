-- Bots that play capture the point until the match has finished.
--   homing-bots games/capture-the-point/bots.lua

scenario {
  duration = 600,
  thresholds = { "outcomes.hit>0", "shots.unanswered==0" },
}

local function fly_to(bot, kind, offset)
  local object = bot:objects(kind)[1]
  return object and bot:fly_to(object.position + (offset or vector(0, 0, 0)))
end

local function play(bot)
  local own = bot:ship()
  if not own then
    return
  end
  if own.health < 50 and fly_to(bot, "repair") then
    return
  end
  if bot:property("ammo", own) == 0 and fly_to(bot, "ammo") then
    bot:send("chat", "Reloaded!")
    return
  end

  local enemy = bot:nearest_enemy()
  local point = bot:objects("point")[1]
  if point and (point.distance or 0) > 5 then
    fly_to(bot, "point", bot:random_point():normalized() * 4) -- so as not to bunch up
  elseif enemy and bot:lock(enemy) then
    bot:steer {}
    bot:fire(enemy)
  end
end

group {
  count = 6,
  behaviour = function(bot)
    if not bot.has_greeted then
      bot.has_greeted = bot:send("chat", "Good luck!")
    end
    play(bot)
    bot:wait(0.7)
  end,
}
