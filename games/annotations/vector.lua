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
