#pragma once

// Ships and missiles as typed arrays. Each object's arrays are reused by its next push().

#include <span>
#include <vector>

#include "homing/world.hpp"

namespace homing::js {

class ShipColumns {
 public:
  void push(std::span<const ShipView> ships);

 private:
  std::vector<float> matrices_;
  std::vector<std::uint32_t> ids_;
  std::vector<std::uint32_t> lives_;
  std::vector<float> rotations_;
  std::vector<float> velocities_;
};

class MissileColumns {
 public:
  void push(std::span<const MissileView> missiles);

 private:
  std::vector<float> matrices_;
  std::vector<double> ids_;
  std::vector<std::uint8_t> weapons_;
  std::vector<std::uint32_t> owners_;
  std::vector<std::uint32_t> targets_;
  std::vector<double> target_missiles_;
  std::vector<std::uint32_t> shots_;
  std::vector<float> speeds_;
  std::vector<float> opacities_;
};

}  // namespace homing::js
