# Makes a Godot project in the build's `godot` folder: the demo, and the add-on with its libraries.

find_program(GODOT NAMES godot godot4 DOC "Godot 4.4 or later, which writes its own C header")
if(NOT GODOT OR HOMING_SANITIZERS)
  message(STATUS "The Godot add-on is not built: it needs godot on the PATH, and no sanitizer")
  return()
endif()

add_custom_command(OUTPUT gdextension_interface.h DEPENDS ${GODOT} VERBATIM
                   COMMAND ${GODOT} --headless --quiet --dump-gdextension-interface)
add_custom_target(homing_godot_header DEPENDS gdextension_interface.h)

set(project ${PROJECT_BINARY_DIR}/godot)
set(libraries ${project}/addons/homing/bin)

add_library(homing_godot MODULE extension/extension.cpp extension/godot.cpp extension/records.cpp)
add_dependencies(homing_godot homing_godot_header)
include(GenerateExportHeader)
generate_export_header(homing_godot)
target_include_directories(homing_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(homing_godot PRIVATE ${PROJECT_SOURCE_DIR}/protocol/include)
find_package(glm REQUIRED)
target_link_libraries(homing_godot PRIVATE homing_c glm::glm)
set_target_properties(homing_godot PROPERTIES OUTPUT_NAME homing-godot
                      LIBRARY_OUTPUT_DIRECTORY ${libraries}
                      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

add_custom_target(godot_project ALL VERBATIM
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${CMAKE_COMMAND} -E copy_directory addons ${project}/addons
  COMMAND ${CMAKE_COMMAND} -E copy_directory demo ${project}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_SONAME_FILE:homing_c>
          ${PROJECT_SOURCE_DIR}/LICENSE ${libraries})
add_dependencies(godot_project homing_godot)

# Godot 4.5 and 4.6 crash at the end of a headless import that finds an extension for the first time.
file(CONFIGURE OUTPUT ${project}/.godot/extension_list.cfg
     CONTENT "res://addons/homing/homing.gdextension\n")
