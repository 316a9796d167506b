-- As armada.lua, but 25 s after the first bot has joined, all drop, and resume a second later.
local is_time = false

group {
  count = 1000,
  behaviour = function(bot)
    bot:wander()
    bot:wait(math.random())
    while true do
      is_time = is_time or bot:time() > 25
      if is_time and not bot.has_dropped then
        bot.has_dropped = true
        bot:drop(1)
      end
      bot:fire(bot:random_enemy())
      bot:wait(1)
    end
  end,
}
