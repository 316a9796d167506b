# The quick guards of release 1. scripts/test-release has the slow ones.
homing_test(release SOURCES layout_1_test.cpp LIBRARIES homing_client_replica homing_wire)

# schemas/ holds the released schemas, unchanged. Today's may only add to them.
foreach(schema protocol/schema/homing server/recording/recording)
  cmake_path(GET schema FILENAME name)
  add_test(NAME Schema.ConformsToRelease1.${name}
           COMMAND ${FLATC} --conform ${CMAKE_CURRENT_SOURCE_DIR}/schemas/${name}.fbs
                   --conform-includes ${CMAKE_CURRENT_SOURCE_DIR}/schemas
                   -I ${PROJECT_SOURCE_DIR}/protocol/schema ${PROJECT_SOURCE_DIR}/${schema}.fbs)
  set_tests_properties(Schema.ConformsToRelease1.${name} PROPERTIES LABELS release)
endforeach()
