#pragma once

#include "include/homing/game_settings.hpp"
