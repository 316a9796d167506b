foreach(name c_api_test c_combat_test c_game_test)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(${name} PRIVATE homing_c)
endforeach()

homing_test(bindings SOURCES bindings_test.cpp LIBRARIES end_to_end_support homing_c)
add_dependencies(bindings_tests c_api_test c_combat_test c_game_test)
target_compile_definitions(bindings_tests PRIVATE HOMING_C_TEST="$<TARGET_FILE:c_api_test>"
                                                  HOMING_C_COMBAT_TEST="$<TARGET_FILE:c_combat_test>"
                                                  HOMING_C_GAME_TEST="$<TARGET_FILE:c_game_test>"
                                                  HOMING_C_LIBRARY="$<TARGET_FILE:homing_c>")

set(examples ${PROJECT_SOURCE_DIR}/client-sample/examples)

# Mono cannot load a library that was built with a sanitizer.
find_program(MCS mcs)
if(MCS AND NOT HOMING_SANITIZERS)
  file(GLOB binding CONFIGURE_DEPENDS ${examples}/csharp/Homing/*.cs)
  foreach(main ${examples}/csharp/FirstHit.cs ${CMAKE_CURRENT_SOURCE_DIR}/BindingTest.cs
               ${CMAKE_CURRENT_SOURCE_DIR}/GameTest.cs)
    cmake_path(GET main STEM name)
    add_custom_command(OUTPUT ${name}.exe DEPENDS ${main} ${binding}
      COMMAND ${MCS} -warn:4 -warnaserror -langversion:7 -codepage:utf8 -r:System.Numerics
              -out:${name}.exe ${main} ${binding})
    target_sources(bindings_tests PRIVATE ${name}.exe)
  endforeach()
  target_compile_definitions(bindings_tests PRIVATE HOMING_CSHARP_DIR="${CMAKE_CURRENT_BINARY_DIR}")
elseif(NOT MCS)
  message(STATUS "Without mcs, the C# binding is not tested")
endif()

find_program(NPM npm)
if(NPM)
  target_compile_definitions(bindings_tests PRIVATE HOMING_HAS_NPM)
else()
  message(STATUS "Without npm, the TypeScript example is not tested")
endif()
