set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(HOMING_SANITIZERS "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

if(NOT HOMING_WASM)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  find_package(Threads REQUIRED)
endif()
if(UNIX)
  find_package(PkgConfig REQUIRED)
endif()

add_compile_definitions(HOMING_VERSION="${PROJECT_VERSION}")

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN)
endif()

if(MSVC)
  add_compile_options(/W4 /fp:precise /utf-8 /bigobj)
else()
  # A fused multiply-add rounds differently, and clients must compute the server's exact bits.
  add_compile_options(-ffp-contract=off -fno-math-errno)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
endif()

if(CMAKE_UNITY_BUILD)
  # A unity build includes each source file, so GCC takes its anonymous namespace for a header's.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

if(HOMING_SANITIZERS)
  add_compile_options(-fsanitize=${HOMING_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HOMING_SANITIZERS})
  # Asio uses fences, which GCC warns that the thread sanitizer does not model.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
endif()

# homing_library(NAME source...) declares the static library homing_NAME, whose headers are
# included by their path below the top-level folder. So a target can include only from the
# top-level folders of the libraries that it links.
function(homing_library name)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "/.*" "" top ${folder})
  add_library(homing_${name} STATIC ${ARGN})
  target_include_directories(homing_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${top}>)
endfunction()
