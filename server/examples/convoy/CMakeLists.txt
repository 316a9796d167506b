cmake_minimum_required(VERSION 3.25)
project(convoy LANGUAGES CXX)

find_package(homing REQUIRED)

add_executable(convoy convoy.cpp)
target_link_libraries(convoy PRIVATE homing::server)
