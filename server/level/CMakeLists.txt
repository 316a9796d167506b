find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(mesh_formats REQUIRED IMPORTED_TARGET GLOBAL tinygltf tinyobjloader)

homing_library(level gltf.cpp gltf_file.cpp meshes.cpp obj.cpp polygon.cpp)
target_link_libraries(homing_level PUBLIC homing_settings
                      PRIVATE homing_compact fmt::fmt nlohmann_json::nlohmann_json PkgConfig::mesh_formats)
