# A game's own project, which knows nothing but the installed package.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C CXX)

find_package(homing 1 REQUIRED COMPONENTS c client)

add_executable(join_in_c join.c)
target_link_libraries(join_in_c PRIVATE homing::c)

add_executable(join_in_cpp join.cpp)
target_link_libraries(join_in_cpp PRIVATE homing::client)
