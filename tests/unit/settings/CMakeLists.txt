find_package(fmt REQUIRED)

homing_test(settings
  SOURCES classes_test.cpp error_test.cpp free_space_test.cpp load_test.cpp modes_test.cpp page_test.cpp print_test.cpp
          protections_test.cpp
  LIBRARIES homing_settings fmt::fmt rapidcheck)
