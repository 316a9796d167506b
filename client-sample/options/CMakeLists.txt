find_package(CLI11 REQUIRED)

homing_library(options client_flags.cpp net_conditions.cpp)
target_include_directories(homing_options
                           PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/client-sample/client/include>)
target_link_libraries(homing_options PUBLIC homing_world CLI11::CLI11)
