---@meta
-- What rules and bots share.

---@class Vector
---@field x number
---@field y number
---@field z number
---@operator add(Point): Vector
---@operator sub(Point): Vector
---@operator mul(number): Vector
---@operator div(number): Vector
---@operator unm: Vector
local Vector = {}

---A vector, {x = 1, y = 2, z = 3} or {1, 2, 3}.
---@alias Point Vector|{x: number, y: number, z: number}|number[]

---@param x number
---@param y number
---@param z number
---@return Vector
---@overload fun(point: Point): Vector
function vector(x, y, z) end

---@return number
function Vector:length() end

---Of length 1, unless it is zero.
---@return Vector
function Vector:normalized() end

---@param other Point
---@return number
function Vector:distance(other) end

---@param other Point
---@return number
function Vector:dot(other) end

---@param other Point
---@return Vector
function Vector:cross(other) end

---Where an autopilot takes a ship. Give either `to` or `along`.
---@class Course
---@field to? Point To stop at.
---@field along? Point A direction, to fly at full speed.
---@field facing? Point A direction for the nose of a ship that can strafe.
---@field boost? boolean Whenever the ship can, and would not crash.
