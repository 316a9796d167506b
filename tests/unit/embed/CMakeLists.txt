homing_test(embed SOURCES embedding_test.cpp LIBRARIES homing_embed)

add_executable(c_embedding_test c_embedding_test.c)
target_link_libraries(c_embedding_test PRIVATE homing_embed_c m)
add_test(NAME Embedding.FromCWithTrapsAndAnotherRounding COMMAND c_embedding_test)

require_only_inner_libraries(homing_embed)
set(unwanted "socket|send|recv|pthread_create|signal|sigaction|clock|fopen|write|puts|SSL_|EVP_")
add_test(NAME Embedding.CallsNoSocketThreadSignalClockOrLog
         COMMAND sh -c "needs=$(\"$0\" -Du \"$1\") && ! echo \"$needs\" | grep -E '${unwanted}'"
                 ${CMAKE_NM} $<TARGET_FILE:homing_embed_c>)
