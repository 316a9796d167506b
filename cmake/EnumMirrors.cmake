# Several C++ enums are repeated where C++ cannot be included: in the schema, in the C header, and
# in the bindings. Those copies stay written by hand, for people to read. This file fails the build
# unless each has the enum's names with the enum's values, and so has its `spelling` function.
#
# The build runs it as: cmake -DROOT=<the project's folder> -P cmake/EnumMirrors.cmake
cmake_policy(VERSION 3.25)

set(world protocol/include/homing/world.hpp)
set(specs protocol/include/homing/specs.hpp)
set(messages protocol/include/homing/messages.hpp)
set(enums protocol/world/enums.hpp)
set(goodbye protocol/wire/goodbye.hpp)
set(client client-sample/client/include/homing/client_types.hpp)
set(settings server/settings/settings.hpp)
set(schema protocol/schema/homing.fbs)
set(c_header client-sample/client/include/homing/homing.h)
set(csharp client-sample/examples/csharp/Homing/Types.cs)
set(gdscript client-sample/godot/addons/homing/homing.gd)
set(HOMING_ENUM_FILES ${world} ${specs} ${messages} ${enums} ${goodbye} ${client} ${settings}
                      ${schema} ${c_header} ${csharp} ${gdscript})

function(check_all_enums)
  check_enum(Refusal ${world} SPELLING ${enums} SCHEMA C HOMING_REFUSAL_ CSHARP Refusal)
  check_enum(EventType ${world} SPELLING ${enums} SCHEMA C HOMING_EVENT_ CSHARP GameEventType
             GDSCRIPT EventType)
  check_enum(Rejection ${messages} SPELLING ${enums} C HOMING_REJECTION_ CSHARP Rejection)
  check_enum(Law ${specs} SPELLING ${enums} SCHEMA C HOMING_LAW_ CSHARP Law)
  check_enum(OnTargetLost ${specs} SPELLING ${enums} SCHEMA C HOMING_TARGET_LOST_
             CSHARP OnTargetLost)
  check_enum(CloseReason ${goodbye} SPELLING ${goodbye} SCHEMA)
  check_enum(Transport ${client} C HOMING_TRANSPORT_ CSHARP Transport GDSCRIPT Transport)
  check_enum(Encoding ${client} C HOMING_ENCODING_ CSHARP SnapshotEncoding GDSCRIPT Encoding)
  check_enum(ClientState ${client} C HOMING_STATE_ CSHARP ClientState GDSCRIPT State)
  check_enum(Kind ${client} C HOMING_SHOT_ CSHARP ShotKind GDSCRIPT ShotKind)
  check_enum(LogLevel ${settings} SPELLING ${settings})
  check_enum(LogFormat ${settings} SPELLING ${settings})
endfunction()

function(read_without_comments file result)
  file(READ ${ROOT}/${file} text)
  string(REGEX REPLACE "(//|##)[^\n]*|/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Gives a list such as "none=0;bad_aim=1". The first group of `pattern` is the enum's body.
function(read_enumerators file pattern result)
  read_without_comments(${file} text)
  set(enumerators "")
  if(text MATCHES "${pattern}")
    string(REGEX REPLACE "[ \t\r\n]" "" body "${CMAKE_MATCH_1}")
    string(REGEX MATCHALL "[^,]+" entries "${body}")
    set(value 0)
    foreach(entry IN LISTS entries)
      if(entry MATCHES "(.*)=(.*)")
        set(entry ${CMAKE_MATCH_1})
        set(value ${CMAKE_MATCH_2})
      endif()
      list(APPEND enumerators ${entry}=${value})
      math(EXPR value "${value} + 1")
    endforeach()
  endif()
  set(${result} "${enumerators}" PARENT_SCOPE)
endfunction()

# Makes BadAim, BAD_AIM and bad_aim alike. `auto` is a keyword, so C++ alone says `automatic`.
function(in_one_style enumerators result)
  string(TOLOWER "${enumerators}" text)
  string(REPLACE "_" "" text "${text}")
  string(REPLACE "automatic=" "auto=" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(check_mirror name wanted file pattern prefix)
  read_enumerators(${file} "${pattern}" found)
  string(REPLACE "${prefix}" "" bare "${found}")
  in_one_style("${wanted}" left)
  in_one_style("${bare}" right)
  if(NOT left STREQUAL right)
    list(JOIN wanted " " wanted)
    list(JOIN found " " found)
    message(SEND_ERROR "${file} does not match the enum ${name}.\n C++:  ${wanted}\n here: ${found}")
  endif()
endfunction()

function(check_spelling name wanted file)
  read_without_comments(${file} text)
  list(TRANSFORM wanted REPLACE "=.*" "")
  foreach(word IN LISTS wanted)
    if(NOT text MATCHES "case ${name}::${word}:[ \r\n]*return \"${word}\"")
      message(SEND_ERROR "${file} lacks: case ${name}::${word}: return \"${word}\";")
    endif()
  endforeach()
endfunction()

# check_enum(NAME FILE [SPELLING file] [SCHEMA] [C prefix] [CSHARP name] [GDSCRIPT name])
function(check_enum name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SCHEMA" "SPELLING;C;CSHARP;GDSCRIPT" "")
  set(body "[ \r\n]*:[^{]*{([^}]*)}")
  read_enumerators(${file} "enum class ${name}${body}" wanted)
  if(wanted STREQUAL "")
    message(FATAL_ERROR "${file} has no enum ${name}. If it moved, say so in EnumMirrors.cmake.")
  endif()

  if(arg_SPELLING)
    check_spelling(${name} "${wanted}" ${arg_SPELLING})
  endif()
  if(arg_SCHEMA)
    check_mirror(${name} "${wanted}" ${schema} "enum ${name}${body}" "")
  endif()
  if(arg_C)
    check_mirror(${name} "${wanted}" ${c_header} "enum {([^}]*${arg_C}[^}]*)}" ${arg_C})
  endif()
  if(arg_CSHARP)
    check_mirror(${name} "${wanted}" ${csharp} "enum ${arg_CSHARP}${body}" "")
  endif()
  if(arg_GDSCRIPT)
    check_mirror(${name} "${wanted}" ${gdscript} "enum ${arg_GDSCRIPT} {([^}]*)}" "")
  endif()
endfunction()

# Declares `target`, which runs the check whenever one of the files has changed.
function(homing_add_enum_mirror_check target)
  list(TRANSFORM HOMING_ENUM_FILES PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  add_custom_command(
    OUTPUT ${target}.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.checked
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMENT "Checking the enums' mirrors")
  add_custom_target(${target} DEPENDS ${target}.checked)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  check_all_enums()
endif()
