#pragma once

// Lua is built as C++ here, so that its errors and yields run destructors. <lua.hpp> is for the C
// build.

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
