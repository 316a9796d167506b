homing_test(net
  SOURCES certificate_test.cpp datagram_test.cpp inbox_test.cpp machine_test.cpp tcp_stream_test.cpp
          web_test.cpp
  LIBRARIES homing_net end_to_end_support)
