-- The built-in game's damage and scoring, in Lua. Copy this file to change them.
-- Joining, respawning, crashes and drones are left to the built-in hooks.

local settings = game:settings()
local room = settings.room
local protected_ticks = math.ceil(settings.spawn_protection_seconds * room.tick_rate - 0.001)

local round_is_over = false

local function same_team(one, other)
  return one ~= 0 and one == other
end

local function is_protected(ship)
  return math.max(game:tick() - ship.since, 0) < protected_ticks
end

-- The ship's own score, plus its teammates'.
local function side_score(ship)
  local score = 0
  for _, other in ipairs(game:ships()) do
    if other == ship or same_team(ship.team, other.team) then
      score = score + other.score
    end
  end
  return score
end

function on_hit(game, impact)
  local damage = room.weapons[impact.weapon].damage * impact.strength
  local victim = game:find(impact.ship)
  if damage == 0 or round_is_over or not victim or not victim.alive or is_protected(victim) then
    return
  end

  -- A missile keeps the team that it was fired for.
  local friendly = same_team(impact.team, victim.team)
  if friendly and not settings.friendly_fire then
    return
  end

  game:set_health(victim, victim.health - damage)
  if victim.health > 0 then
    return
  end
  game:destroy(victim, impact.by)

  local shooter = game:find(impact.by) -- nil if it has left since firing
  if shooter and victim.traits.listed then
    game:set_score(shooter, shooter.score + (friendly and -1 or 1))
    local limit = room.score_limit
    if limit > 0 and shooter.team == impact.team and side_score(shooter) >= limit then
      round_is_over = true
      standard.end_round(game, shooter)
    end
  end
end

function on_new_round(game)
  round_is_over = false
  standard.on_new_round(game)
end
