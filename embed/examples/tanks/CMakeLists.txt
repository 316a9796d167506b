cmake_minimum_required(VERSION 3.25)
project(tanks LANGUAGES CXX)

find_package(homing REQUIRED COMPONENTS embed)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET libenet sdl2)

add_executable(tanks tanks.cpp)
target_link_libraries(tanks PRIVATE homing::embed PkgConfig::libraries)
