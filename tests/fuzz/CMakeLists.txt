# homing_fuzzer(NAME LIBRARIES target...) builds NAME.cpp, which defines LLVMFuzzerTestOneInput.
# With HOMING_FUZZ it is a libFuzzer program. In any other build it is a test that runs the inputs
# kept in corpus/NAME: a few seeds, and everything that once found a fault.
function(homing_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  add_dependencies(fuzzers fuzz_${name})
  if(HOMING_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(fuzz_${name} PRIVATE run_corpus)
    add_test(NAME FuzzCorpus.${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
  endif()
endfunction()

add_custom_target(fuzzers)
add_library(run_corpus STATIC run_corpus.cpp)

find_package(OpenSSL 3 REQUIRED)
homing_fuzzer(hello LIBRARIES homing_lobby OpenSSL::Crypto)

homing_fuzzer(settings LIBRARIES homing_settings)
homing_fuzzer(mesh_file LIBRARIES homing_level)
homing_fuzzer(packed_mesh LIBRARIES homing_compact)
if(TARGET homing_options)
  homing_fuzzer(net_conditions LIBRARIES homing_options)
endif()
if(TARGET homing_viewer)
  homing_fuzzer(printable LIBRARIES homing_viewer)
endif()

homing_fuzzer(server_address LIBRARIES homing_client)
if(HOMING_BOTS)
  homing_fuzzer(threshold LIBRARIES homing_bots_results)
endif()
homing_fuzzer(recording LIBRARIES homing_recording)
homing_fuzzer(admin_request LIBRARIES homing_ops)

homing_fuzzer(client_messages LIBRARIES homing_client_core)
homing_fuzzer(server_messages LIBRARIES homing_host)
homing_fuzzer(embedded_packets LIBRARIES homing_embed)
add_executable(make_seeds make_seeds.cpp)
target_include_directories(make_seeds PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(make_seeds PRIVATE homing_client_core homing_host)

homing_fuzzer(lua_library LIBRARIES homing_script)
homing_fuzzer(lua_requires LIBRARIES homing_script)
