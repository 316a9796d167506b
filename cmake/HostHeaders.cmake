# Answers find_package in a WebAssembly build, which needs only these libraries' headers. They are
# linked into a folder of their own, since the rest of the system's are for another machine.

set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(package flatbuffers glm hwy)
  find_file(${package}_HEADERS ${package} PATHS /usr/include /usr/local/include
            NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  file(CREATE_LINK ${${package}_HEADERS} ${headers}/${package} SYMBOLIC)
  add_library(${package}::${package} INTERFACE IMPORTED)
  target_include_directories(${package}::${package} INTERFACE ${headers})
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endforeach()
