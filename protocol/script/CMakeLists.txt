find_package(fmt REQUIRED)
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4-c++)

homing_library(script course.cpp fields.cpp library.cpp literal_requires.cpp patterns.cpp
               sandbox.cpp sources.cpp time_budget.cpp values.cpp vectors.cpp)
target_link_libraries(homing_script PUBLIC homing_world fmt::fmt PkgConfig::LUA)
