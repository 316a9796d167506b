# What `cmake --install` and CPack deliver. docs/installing.md describes the result.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/homing)
set(data_directory ${CMAKE_INSTALL_DATADIR}/homing)
set(HOMING_COMPONENTS "")

# Appends `target` and every static library of this project below it to the list named `result`.
function(homing_collect_libraries target result)
  if(NOT target MATCHES "^homing_" OR target IN_LIST ${result})
    return()
  endif()
  get_target_property(type ${target} TYPE)
  if(type STREQUAL STATIC_LIBRARY)
    list(APPEND ${result} ${target})
    get_target_property(dependencies ${target} LINK_LIBRARIES)
    foreach(dependency IN LISTS dependencies)
      homing_collect_libraries(${dependency} ${result})
    endforeach()
  endif()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()

# Installs `target` as homing::NAME, with the headers in `headers`.
function(homing_install_component name target headers)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT homing-${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT homing-${name} NAMESPACE homing:: DESTINATION ${package_directory})
  install(DIRECTORY ${headers}/ TYPE INCLUDE)
  set(HOMING_COMPONENTS ${HOMING_COMPONENTS} ${name} PARENT_SCOPE)

  # A project that adds this one with add_subdirectory or FetchContent uses the same names.
  add_library(homing::${name} ALIAS homing_${name})
endfunction()

# One archive holds homing_NAME and all that is below it, so how the code is divided into
# libraries is no part of the package. The other arguments are what it needs from the system.
function(homing_add_archive name)
  set(libraries "")
  homing_collect_libraries(homing_${name} libraries)
  list(TRANSFORM libraries REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  list(TRANSFORM ARGN REPLACE ".+" "$<INSTALL_INTERFACE:$<LINK_ONLY:\\0>>" OUTPUT_VARIABLE needs)

  add_library(homing_${name}_archive STATIC ${objects})
  add_dependencies(homing_${name}_archive ${libraries})
  set_target_properties(homing_${name}_archive PROPERTIES
                        OUTPUT_NAME homing-${name}-cpp LINKER_LANGUAGE CXX)
  target_compile_features(homing_${name}_archive INTERFACE cxx_std_20)
  target_link_libraries(homing_${name}_archive INTERFACE $<INSTALL_INTERFACE:glm::glm> ${needs})
endfunction()

# ---- Libraries

set(shared_needs hwy::hwy OpenSSL::SSL OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS})

homing_install_component(c homing_c client-sample/client/include)
homing_add_archive(client ${shared_needs})
homing_install_component(client homing_client_archive protocol/include)

if(HOMING_SERVER)
  homing_add_archive(server ${shared_needs} fmt::fmt prometheus-cpp::core spdlog::spdlog
                     tomlplusplus::tomlplusplus PkgConfig::homing_server_modules http_parser
                     wslay z)
  homing_install_component(server homing_server_archive server/include)
endif()

if(HOMING_EMBED)
  homing_install_component(embed_c homing_embed_c embed/include)
  homing_add_archive(embed hwy::hwy)
  homing_install_component(embed homing_embed_archive embed/include)
  install(FILES server/include/homing/game_settings.hpp server/include/homing/rules.hpp
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/homing)
endif()

configure_file(cmake/homing-config.cmake.in homing-config.cmake @ONLY)
write_basic_package_version_file(homing-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/homing-config.cmake
              ${PROJECT_BINARY_DIR}/homing-config-version.cmake DESTINATION ${package_directory})

# Relative to the file itself, so that it holds under any prefix.
file(RELATIVE_PATH HOMING_INCLUDE_FROM_LIB ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/homing-client.pc.in homing-client.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/homing-client.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# ---- Programs and data

install(FILES protocol/schema/homing.fbs DESTINATION ${data_directory})
install(FILES LICENSE TYPE DOC)
install(DIRECTORY client-sample/examples/csharp/Homing DESTINATION ${data_directory}/csharp)

if(HOMING_SERVER)
  install(TARGETS homing-server)
  install(FILES docs/openapi.yaml DESTINATION ${data_directory})

  # The page takes Node and clang, which the server's own build does without.
  set(page ${PROJECT_SOURCE_DIR}/build/web/page)
  install(DIRECTORY ${page}/ DESTINATION ${data_directory}/web OPTIONAL)
  install(CODE "if(NOT EXISTS \"${page}\")
                  message(NOTICE \"The page for browsers is left out. scripts/build-web makes it.\")
                endif()")
endif()
if(HOMING_VIEWER)
  install(TARGETS homing-client)
endif()
if(HOMING_BOTS)
  install(TARGETS homing-bots)
  install(DIRECTORY client-sample/bots/scenarios DESTINATION ${data_directory})
endif()
if(HOMING_SERVER OR HOMING_BOTS)
  install(DIRECTORY games DESTINATION ${data_directory})
endif()

# ---- The Debian package

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The homing project" CACHE STRING "The package's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "The server, its clients, and libraries for games to build on.")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION games)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

  # The authorities that clients trust, what building against the C++ libraries needs, and what the
  # SDL client draws with.
  set(recommended ca-certificates libglm-dev libhwy-dev libssl-dev)
  if(HOMING_SERVER)
    list(APPEND recommended libcurl4-openssl-dev libhttp-parser-dev libspdlog-dev libtomlplusplus-dev
         libutf8proc-dev libzstd-dev liblua5.4-dev libtinygltf-dev libtinyobjloader-dev pkgconf
         prometheus-cpp-dev libwslay-dev zlib1g-dev)
  endif()
  if(HOMING_VIEWER)
    list(APPEND recommended fonts-dejavu-core libegl1 libgl1 libgl1-mesa-dri)
  endif()
  list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
  include(CPack)
endif()
