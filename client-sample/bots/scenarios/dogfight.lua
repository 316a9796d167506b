-- Bots hunt the nearest enemy, fire a burst, and dodge what comes back.

scenario {
  duration = 30,
  thresholds = { "shots.unanswered==0", "shots.duplicated==0" },
}

local function is_defence(weapon)
  return weapon.intercepts or weapon.decoy_range > 0
end

local function attack(bot, enemy)
  local weapons = {}
  for _, weapon in ipairs(bot:weapons()) do
    if not is_defence(weapon) and bot:ammunition(weapon.name) > 0 then
      table.insert(weapons, weapon)
    end
  end
  bot.ready_at = bot.ready_at or {}
  for _ = 1, #weapons > 0 and 4 or 0 do
    local weapon = weapons[math.random(#weapons)]
    if bot:time() >= (bot.ready_at[weapon.name] or 0) and bot:ammunition(weapon.name) > 0 then
      if not bot:lock(enemy, weapon.name) then
        return
      end
      bot:fire(enemy, weapon.name)
      bot.ready_at[weapon.name] = bot:time() + weapon.cooldown + 0.1
    end
    bot:wait(0.2)
  end
end

local function defend(bot, missile)
  for _, weapon in ipairs(bot:weapons()) do
    local range = weapon.intercepts and weapon.lock_range or weapon.decoy_range
    if missile.distance < range and bot:is_ready(weapon.name) then
      bot:fire(weapon.intercepts and missile or nil, weapon.name)
    end
  end
  if missile.distance < 10 then
    bot:dodge(missile)
  end
end

group {
  count = 8,
  behaviour = function(bot)
    local enemy = bot:nearest_enemy()
    if enemy then
      attack(bot, enemy)
    elseif bot:ammunition() > 0 then
      bot:fire() -- alone in the room
    end

    local missile = bot:incoming()
    if missile then
      defend(bot, missile)
    end

    bot:wander()
    bot:wait(0.5 + math.random())
  end,
}
