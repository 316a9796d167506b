-- Bots hunt the nearest enemy, fire a burst, and dodge what comes back.

scenario {
  duration = 30,
  thresholds = { "shots.unanswered==0", "shots.duplicated==0" },
}

local function attack(bot, enemy)
  local weapons = bot:weapons()
  bot.ready_at = bot.ready_at or {}
  for _ = 1, 4 do
    local weapon = weapons[math.random(#weapons)]
    if bot:time() >= (bot.ready_at[weapon.name] or 0) then
      if not bot:lock(enemy, weapon.name) then
        return
      end
      bot:fire(enemy, weapon.name)
      bot.ready_at[weapon.name] = bot:time() + weapon.cooldown + 0.1
    end
    bot:wait(0.2)
  end
end

group {
  count = 8,
  behaviour = function(bot)
    local enemy = bot:nearest_enemy()
    if enemy then
      attack(bot, enemy)
    else
      bot:fire() -- alone in the room
    end

    local missile = bot:incoming()
    if missile and missile.distance < 10 then
      bot:dodge(missile)
    end

    bot:wander()
    bot:wait(0.5 + math.random())
  end,
}
