#pragma once

// The parts of the display that are pinned to the window.

#include "homing/client_types.hpp"
#include "viewer/hud/pen.hpp"
#include "viewer/pilot.hpp"

namespace homing::viewer {

constexpr float kScreenMargin = 18;

void draw_room_summary(Pen& pen, const Frame& frame, const ClientStatus& status);
void draw_scores(Pen& pen, const Frame& frame);

/// The first few of the room's properties, and of the player's own.
void draw_properties(Pen& pen, const Frame& frame);

/// Health, throttle, boost, weapons and their ammunition, and why a shot was refused.
void draw_cockpit(Pen& pen, const Frame& frame, const Pilot& pilot, float throttle);

/// `wanted` is the class that the player has asked for, or 0.
void draw_class_menu(Pen& pen, const Frame& frame, ClassIndex wanted);

/// Only the keys that do something for the player's ship.
void draw_key_guide(Pen& pen, const Frame& frame, bool expanded);

/// A few words for a connection that is not playing, or else nothing.
std::string connection_headline(const ClientStatus& status, const std::string& server);

void draw_connection(Pen& pen, const ClientStatus& status, const std::string& server);

}  // namespace homing::viewer
