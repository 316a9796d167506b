-- Tells everyone whatever a player sends, and obeys a few kinds of message.

function on_start(game)
  standard.on_start(game)
  game:set_property("flag", true)
  game:set_property("number", 1.5)
  game:set_property("text", "a\0b")
  game:set_property("whole", 9007199254740993)
  game:add_object{ kind = "zone", position = { x = 0, y = 0, z = 10 }, spec = { radius = 15 } }
end

function on_join(game, ship)
  standard.on_join(game, ship)
  game:set_ship_property(ship.id, "ammo", 3, "owner")
  game:send(ship.id, "welcome", ship.name)
  if game.config.is_brief then
    game:finish{}
  end
end

function on_fire(game)
  game:forbid("no ammo")
  return false
end

function on_message(game, _, kind, data)
  if kind == "mark" then
    game:set_property("mark", true)
  elseif kind == "close" then
    game:close_room(data)
  else
    game:send(nil, kind, data)
  end
  if kind == "mode" then
    game:change_mode(data)
  end
end
