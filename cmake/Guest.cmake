# The shared libraries are guests in a game's process. They bring what they need, and show the host
# nothing but their own functions.

# homing_shared_library(TARGET NAME) makes TARGET such a library, in the file libNAME.
function(homing_shared_library target name)
  target_compile_definitions(${target} PRIVATE HOMING_BUILDING_LIBRARY)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION}
                                             SOVERSION 1)
  if(WIN32)
    set_target_properties(${target} PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  elseif(APPLE)
    target_link_options(${target} PRIVATE LINKER:-exported_symbol,_homing_*,-dead_strip_dylibs)
  else()
    # Hidden visibility alone still exports OpenSSL and the standard library's templates.
    set(exports ${PROJECT_SOURCE_DIR}/client-sample/client/c-api/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports},--as-needed)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  endif()
endfunction()

# Declares homing_openssl. A shared library that links it gets a copy of OpenSSL to itself, since
# many engines export theirs, which would answer its calls. A program uses the system's.
function(homing_add_openssl)
  find_package(OpenSSL 3 REQUIRED)
  set(for_program OpenSSL::SSL OpenSSL::Crypto)
  set(for_library ${for_program})
  if(NOT WIN32)  # A DLL's calls cannot be answered by another.
    pkg_check_modules(openssl QUIET openssl)  # For the archives' own needs, which vary by system.
    find_library(SSL_ARCHIVE libssl.a HINTS ${openssl_LIBRARY_DIRS} REQUIRED)
    find_library(CRYPTO_ARCHIVE libcrypto.a HINTS ${openssl_LIBRARY_DIRS} REQUIRED)
    list(REMOVE_ITEM openssl_STATIC_LIBRARIES ssl crypto)
    set(for_library ${SSL_ARCHIVE} ${CRYPTO_ARCHIVE} ${openssl_STATIC_LIBRARIES})
  endif()

  set(is_library $<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>)
  list(TRANSFORM for_library REPLACE ".+" "$<${is_library}:\\0>")
  list(TRANSFORM for_program REPLACE ".+" "$<$<NOT:${is_library}>:\\0>")
  add_library(homing_openssl INTERFACE)
  target_link_libraries(homing_openssl INTERFACE ${for_library} ${for_program})
endfunction()
