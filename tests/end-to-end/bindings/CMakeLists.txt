foreach(name c_api_test c_combat_test c_float_test c_game_test c_level_test)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  target_link_libraries(${name} PRIVATE homing_c)
endforeach()

homing_test(bindings SOURCES bindings_test.cpp guest_test.cpp
            LIBRARIES end_to_end_support homing_c homing_client)
add_dependencies(bindings_tests c_api_test c_combat_test c_game_test c_level_test)
target_compile_definitions(bindings_tests PRIVATE HOMING_C_TEST="$<TARGET_FILE:c_api_test>"
                                                  HOMING_C_COMBAT_TEST="$<TARGET_FILE:c_combat_test>"
                                                  HOMING_C_GAME_TEST="$<TARGET_FILE:c_game_test>"
                                                  HOMING_C_LEVEL_TEST="$<TARGET_FILE:c_level_test>"
                                                  HOMING_C_LIBRARY="$<TARGET_FILE:homing_c>")

target_link_libraries(c_float_test PRIVATE m)
add_executable(c_openssl_test c_api_test.c hosts_openssl.c)
target_link_libraries(c_openssl_test PRIVATE homing_c)
add_executable(c_unload_test c_unload_test.c)
target_include_directories(c_unload_test PRIVATE ${PROJECT_SOURCE_DIR}/client-sample/client/include)
target_link_libraries(c_unload_test PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(c_openssl_test c_unload_test PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(bindings_tests c_float_test c_openssl_test c_unload_test)
target_compile_definitions(bindings_tests PRIVATE
  HOMING_C_FLOAT_TEST="$<TARGET_FILE:c_float_test>"
  HOMING_C_OPENSSL_TEST="$<TARGET_FILE:c_openssl_test>"
  HOMING_C_UNLOAD_TEST="$<TARGET_FILE:c_unload_test>")

homing_snippet(clients.md c 1 clients.c)
homing_snippet(clients.md cpp 1 clients.cpp)
add_executable(c_snippet ${CMAKE_CURRENT_BINARY_DIR}/clients.c)
add_executable(cpp_snippet ${CMAKE_CURRENT_BINARY_DIR}/clients.cpp)
target_link_libraries(c_snippet PRIVATE homing_c)
target_link_libraries(cpp_snippet PRIVATE homing_client)
target_compile_options(cpp_snippet PRIVATE -O0)
add_dependencies(bindings_tests c_snippet cpp_snippet)
target_compile_definitions(bindings_tests PRIVATE HOMING_C_SNIPPET="$<TARGET_FILE:c_snippet>"
                                                  HOMING_CPP_SNIPPET="$<TARGET_FILE:cpp_snippet>")

set(csharp ${PROJECT_SOURCE_DIR}/client-sample/examples/csharp)

# csharp_program(NAME source... [OPTIONS option...]) builds NAME.exe with the binding.
function(csharp_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  file(GLOB binding CONFIGURE_DEPENDS ${csharp}/Homing/*.cs ${csharp}/Homing/Embedding/*.cs)
  add_custom_command(OUTPUT ${name}.exe DEPENDS ${arg_UNPARSED_ARGUMENTS} ${binding} VERBATIM
    COMMAND ${MCS} -warn:4 -warnaserror -langversion:7 -codepage:utf8 -r:System.Numerics
            ${arg_OPTIONS} -out:${name}.exe ${arg_UNPARSED_ARGUMENTS} ${binding})
  target_sources(bindings_tests PRIVATE ${name}.exe)
endfunction()

# Mono cannot load a library that was built with a sanitizer.
find_program(MCS mcs)
if(MCS AND NOT HOMING_SANITIZERS)
  csharp_program(FirstHit ${csharp}/FirstHit.cs)
  foreach(name BindingTest CombatTest GameTest MirrorTest EmbeddingTest)
    csharp_program(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cs)
  endforeach()

  if(HOMING_EMBED)
    add_dependencies(bindings_tests homing_embed_c)
    target_compile_definitions(bindings_tests PRIVATE HOMING_HAS_EMBED)
  endif()

  homing_snippet(clients.md csharp 1 Snippet.cs)
  homing_snippet(clients.md csharp 2 UnitySnippet.cs)
  set(in_unity ${CMAKE_CURRENT_SOURCE_DIR}/FakeUnity.cs OPTIONS -define:UNITY_5_3_OR_NEWER)
  csharp_program(Snippet ${CMAKE_CURRENT_BINARY_DIR}/Snippet.cs)
  csharp_program(UnitySnippet ${CMAKE_CURRENT_BINARY_DIR}/UnitySnippet.cs ${in_unity})
  csharp_program(Dogfight ${csharp}/Homing/Samples~/Dogfight/Dogfight.cs ${in_unity})
  target_compile_definitions(bindings_tests PRIVATE HOMING_CSHARP_DIR="${CMAKE_CURRENT_BINARY_DIR}")
elseif(NOT MCS)
  message(STATUS "Without mcs, the C# binding is not tested")
endif()

homing_snippet(godot.md gdscript 1 snippet.gd)
target_compile_definitions(bindings_tests
                           PRIVATE HOMING_GODOT_SNIPPET="${CMAKE_CURRENT_BINARY_DIR}/snippet.gd")
if(TARGET godot_project)
  add_dependencies(bindings_tests godot_project)
  target_compile_definitions(bindings_tests PRIVATE HOMING_GODOT="${GODOT}"
                                                    HOMING_GODOT_PROJECT="${PROJECT_BINARY_DIR}/godot")
else()
  target_compile_definitions(bindings_tests PRIVATE HOMING_GODOT="" HOMING_GODOT_PROJECT="")
endif()

find_program(NPM npm)
if(NPM)
  target_compile_definitions(bindings_tests PRIVATE HOMING_HAS_NPM)
else()
  message(STATUS "Without npm, the TypeScript example is not tested")
endif()

# Compiled only: running it would take another link of the whole server.
homing_snippet(rules.md cpp 1 rules.cpp)
add_library(rules_snippet OBJECT ${CMAKE_CURRENT_BINARY_DIR}/rules.cpp)
target_link_libraries(rules_snippet PRIVATE homing_server)
target_compile_options(rules_snippet PRIVATE -O0)
