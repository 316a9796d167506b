-- Bots join, drop, resume and leave all the time, with missiles in flight.

scenario {
  duration = 30,
  thresholds = { "shots.unanswered==0", "shots.duplicated==0" },
}

-- These lose their connection just after firing, and come back to the same ship.
group {
  name = "dropper",
  count = 8,
  behaviour = function(bot)
    bot:wander()
    bot:wait(0.5 + math.random())
    bot:fire()
    bot:wait(0.1 * math.random())
    bot:drop(math.random())
  end,
}

-- These leave, and come back as new players. A bot first waits for its shots to end.
group {
  name = "visitor",
  count = 8,
  behaviour = function(bot)
    bot:wander()
    bot:wait(0.5 + 2 * math.random())
    if math.random(4) == 1 then
      bot:fire()
    end
    bot:rejoin(math.random())
  end,
}
