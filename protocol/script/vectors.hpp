#pragma once

// A vector is a table {x = 1, y = 2, z = 3} with arithmetic. A script may also write a plain one,
// or {1, 2, 3}.

#include <glm/ext/vector_double3.hpp>
#include <optional>

struct lua_State;

namespace homing::script {

/// Adds the global function `vector`. The others need it.
void open_vectors(lua_State* lua);

void push_vector(lua_State* lua, glm::dvec3 vector);

/// Nothing unless the value is a vector, and finite even as floats.
std::optional<glm::dvec3> to_vector(lua_State* lua, int index);
glm::dvec3 check_vector(lua_State* lua, int index);

}  // namespace homing::script
