-- Scripts may use only what the sandbox has.
std = "lua54"
max_line_length = 100
not_globals = {
  "collectgarbage", "coroutine", "debug", "dofile", "io", "load", "loadfile", "os", "package",
  "warn", "xpcall", "math.randomseed",
}
read_globals = { "vector", "standard", "choose_spawn", "pose_facing", "scenario", "group" }
globals = {
  "game", "on_start", "on_join", "on_leave", "on_fire", "on_hit", "on_tick", "on_launch",
  "on_missile_end", "on_message", "on_new_round", "on_class", "on_press", "on_crash", "on_split",
  "on_intercepted", "on_decoyed",
}

-- A hook names all its arguments, whether or not it uses them.
unused_args = false

files["games/annotations"] = {
  globals = { "vector", "standard", "choose_spawn", "pose_facing", "scenario", "group" },
  max_comment_line_length = false, -- A type cannot be wrapped.
  ignore = { "241" }, -- A class is a table that is only filled.
}
