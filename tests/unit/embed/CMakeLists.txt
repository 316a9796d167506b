homing_test(embed SOURCES embedding_test.cpp LIBRARIES homing_embed)

add_executable(c_embedding_test c_embedding_test.c)
target_link_libraries(c_embedding_test PRIVATE homing_embed_c m)
add_test(NAME Embedding.FromCWithTrapsAndAnotherRounding COMMAND c_embedding_test)

require_only_inner_libraries(homing_embed)
set(unwanted "socket|send|recv|pthread_create|signal|sigaction|clock|fopen|write|puts|SSL_|EVP_")
add_test(NAME Embedding.CallsNoSocketThreadSignalClockOrLog
         COMMAND sh -c "needs=$(\"$0\" -Du \"$1\") && ! echo \"$needs\" | grep -E '${unwanted}'"
                 ${CMAKE_NM} $<TARGET_FILE:homing_embed_c>)

foreach(language c cpp)
  homing_snippet(embedding.md ${language} 1 embedding.${language})
  add_executable(embedding_snippet_${language} ${CMAKE_CURRENT_BINARY_DIR}/embedding.${language})
  target_compile_options(embedding_snippet_${language} PRIVATE -O0)
  add_test(NAME Embedding.TheManualsMissileHits.${language} COMMAND embedding_snippet_${language})
  set_tests_properties(Embedding.TheManualsMissileHits.${language}
                       PROPERTIES PASS_REGULAR_EXPRESSION "hit at")
endforeach()
target_link_libraries(embedding_snippet_c PRIVATE homing_embed_c)
target_link_libraries(embedding_snippet_cpp PRIVATE homing_embed)
