-- Each bot flies as a drone does, and fires 11 shots a second at random other ships.
-- The server accepts them all if its weapon has a short cooldown and locks in any direction.

scenario {
  duration = 30,
  thresholds = { "shots.unanswered==0", "shots.duplicated==0" },
}

local interval = 1 / 11

group {
  count = 64,
  behaviour = function(bot)
    bot:wander()
    bot:wait(interval * math.random()) -- so that the bots do not all fire in the same tick
    while true do
      bot:fire(bot:random_enemy())
      bot:wait(interval)
    end
  end,
}
