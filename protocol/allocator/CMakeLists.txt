# For our own programs only. The sanitizers bring an allocator of their own.
add_library(homing_allocator INTERFACE)
pkg_check_modules(JEMALLOC IMPORTED_TARGET GLOBAL jemalloc)
if(JEMALLOC_FOUND AND NOT HOMING_SANITIZERS)
  target_sources(homing_allocator INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/allocator.cpp)
  target_link_libraries(homing_allocator INTERFACE PkgConfig::JEMALLOC)
endif()
