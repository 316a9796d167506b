# The C header stands alone, and C# cannot include the tables of weapon and ship fields. So each has
# parts that this script writes from the tables, and the build fails while one is out of date:
#
#   cmake -DROOT=. -DUPDATE=ON -P cmake/FieldMirrors.cmake
cmake_policy(VERSION 3.25)

set(tables protocol/include/homing)
set(c_header client-sample/client/include/homing/homing.h)
set(csharp client-sample/examples/csharp/Homing/Types.cs)
set(HOMING_FIELD_FILES ${tables}/weapon_fields.def ${tables}/ship_fields.def ${c_header} ${csharp})

# These begin homing_weapon, in the order that release 1 gave them.
set(released_weapon name speed damage cooldown lock_range lock_angle blast_radius salvo lifetime)

set(c_types float=float int=int32_t bool=uint32_t Law=uint32_t OnTargetLost=uint32_t
            glm::vec3=homing_vec3 std::vector<glm::vec3>=homing_points NextStage=homing_next_stage)
set(csharp_types float=float int=int bool=NativeFlag Law=Law OnTargetLost=OnTargetLost glm::vec3=Vec3
                 std::vector<glm::vec3>=NativePoints NextStage=NextStage)

function(look_up type mirrors result)
  if(NOT ";${mirrors}" MATCHES ";${type}=([^;]*)")
    message(FATAL_ERROR "FieldMirrors.cmake does not know the type ${type}.")
  endif()
  set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

function(declare_in_c type name result)
  look_up(${type} "${c_types}" mirror)
  set(${result} "  ${mirror} ${name};\n" PARENT_SCOPE)
endfunction()

function(declare_in_csharp type name result)
  look_up(${type} "${csharp_types}" mirror)
  string(REPLACE "_" ";" words ${name})
  set(capitalised "")
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 first)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${first} first)
    string(APPEND capitalised ${first}${rest})
  endforeach()
  set(${result} "        public ${mirror} ${capitalised};\n" PARENT_SCOPE)
endfunction()

# Checks or writes the lines of `file` between "From TABLE_fields.def" and "End of TABLE_fields.def".
function(mirror table file declare)
  file(READ ${ROOT}/${tables}/${table}_fields.def rows)
  string(REPLACE "SHIP_FIELD(" "SHIP_FIELD(float, " rows "${rows}")
  string(REGEX MATCHALL "\nHOMING_[A-Z]+_FIELD\\([^,]+, [a-z_0-9]+" rows "${rows}")
  set(members "")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "\\((.*), (.*)" row "${row}")
    if(NOT CMAKE_MATCH_2 IN_LIST released_${table})
      cmake_language(CALL ${declare} ${CMAKE_MATCH_1} ${CMAKE_MATCH_2} member)
      string(APPEND members "${member}")
    endif()
  endforeach()

  file(READ ${ROOT}/${file} text)
  string(REPLACE "\r" "" text "${text}")
  if(NOT text MATCHES "^(.*From ${table}_fields.def[^\n]*\n).*\n([^\n]*End of ${table}_fields.def.*)")
    message(FATAL_ERROR "${file} has no part for ${table}_fields.def.")
  endif()
  set(wanted "${CMAKE_MATCH_1}${members}${CMAKE_MATCH_2}")
  if(UPDATE)
    file(WRITE ${ROOT}/${file} "${wanted}")
  elseif(NOT text STREQUAL wanted)
    message(SEND_ERROR "${file} does not match ${table}_fields.def. Run:\n"
                       " cmake -DROOT=. -DUPDATE=ON -P cmake/FieldMirrors.cmake")
  endif()
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  foreach(table weapon ship)
    mirror(${table} ${c_header} declare_in_c)
    mirror(${table} ${csharp} declare_in_csharp)
  endforeach()
endif()
