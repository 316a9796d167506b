# Spoils the enums of one file at a time, in a copy, and expects the build's check to name it.
#   cmake -DSOURCE=<the project's folder> -DSCRATCH=<a folder> -P enum_mirrors_test.cmake

set(checker ${SOURCE}/cmake/EnumMirrors.cmake)
include(${checker})

# Replaces `pattern` in `spoiled`. The check must then say `expected`, or pass if that is empty.
function(expect spoiled pattern replacement expected)
  foreach(file IN LISTS HOMING_ENUM_FILES)
    file(READ ${SOURCE}/${file} text)
    if(file STREQUAL spoiled)
      string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
    endif()
    file(WRITE ${SCRATCH}/${file} "${text}")
  endforeach()

  execute_process(COMMAND ${CMAKE_COMMAND} -DROOT=${SCRATCH} -P ${checker}
                  RESULT_VARIABLE failed ERROR_VARIABLE said)
  if(expected STREQUAL "" AND failed)
    message(SEND_ERROR "Replacing '${pattern}' in ${spoiled} is harmless, but:\n${said}")
  elseif(NOT expected STREQUAL "" AND NOT (failed AND said MATCHES "${expected}"))
    message(SEND_ERROR "Replacing '${pattern}' in ${spoiled} went unnoticed:\n${said}")
  endif()
endfunction()

set(opening "(enum [A-Za-z0-9_: ]*[\n ]*{)")
foreach(original ${world} ${specs} ${messages} ${goodbye} ${client} ${settings})
  expect(${original} "${opening}" "\\1 planted," "planted")
endforeach()
foreach(mirror ${schema} ${c_header} ${csharp} ${gdscript})
  expect(${mirror} "${opening}([^,]*)," "\\1" "${mirror}")
  expect(${mirror} "${opening}([^,]*),([^,}]*)," "\\1\\3,\\2," "${mirror}")
  expect(${mirror} "${opening}([^,]*)," "\\1\\2 = 1," "${mirror}")
  expect(${mirror} "${opening}([^,]*)," "\\1\\2 = 0, /* a, b */" "")
endforeach()
expect(${enums} "return \"" "return \"x" "${enums}")
expect(${csharp} "\n" "\r\n" "")
