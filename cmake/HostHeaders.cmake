# Answers find_package in a build for WebAssembly or Windows, which needs only these libraries'
# headers. They are linked into a folder of their own, since the rest of the system's are for
# another machine.

set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})

function(link_host_headers name)
  find_file(${name}_HEADERS ${name} PATHS /usr/include /usr/local/include
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${${name}_HEADERS} ${headers}/${name} SYMBOLIC)
endfunction()

function(add_header_package package target folder)
  link_host_headers(${folder})
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${headers})
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endfunction()

foreach(package flatbuffers glm hwy)
  add_header_package(${package} ${package}::${package} ${package})
endforeach()

if(NOT HOMING_WASM)
  add_header_package(tsl-robin-map tsl::robin_map tsl)
  link_host_headers(asio)
  link_host_headers(asio.hpp)
  set(ASIO_INCLUDE_DIR ${headers})
endif()
