-- The built-in game, with chat, and with something to shoot at from the first moment.

local START_METRES = 16
local ASIDE = 0.35 -- the nose points this far beside the drone, so that the first missile curves

local function nearest_drone(position)
  local nearest
  for _, ship in ipairs(game:ships()) do
    if ship.alive and not ship.is_player then
      if not nearest or ship.position:distance(position) < nearest.position:distance(position) then
        nearest = ship
      end
    end
  end
  return nearest
end

function on_join(game, ship)
  local pose = choose_spawn(game, ship)
  local drone = nearest_drone(pose.position)
  if drone then
    local way = (drone.position - pose.position):normalized()
    local metres = math.min(START_METRES, drone.position:distance(pose.position))
    pose = pose_facing(drone.position - way * metres, way + way:cross({ 0, ASIDE, 0 }))
  end
  game:spawn(ship, pose)
  game:send(nil, "chat", ship.name .. " joins")
end

function on_message(game, ship, kind, data)
  if kind == "chat" and #data <= 400 and game:time() >= (ship.may_speak_at or 0) then
    ship.may_speak_at = game:time() + 0.5
    game:send(nil, "chat", ship.name .. ": " .. data)
  elseif kind == "chat" then
    game:send(ship, "chat", "Not sent: too long, or too soon after your last line")
  end
end
