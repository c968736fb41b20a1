# What differs on Windows. The other tests use POSIX, and run on Linux. scripts/test-windows runs these under Wine.
add_executable(pidigits-system-test system_test.cpp)
target_link_libraries(pidigits-system-test PRIVATE pidigits_bigint pidigits_warnings)
target_compile_options(pidigits-system-test PRIVATE -O0)
add_test(NAME windows/system COMMAND pidigits-system-test)

find_program(PYTHON_FOR_TESTS NAMES python3 python)
if(PYTHON_FOR_TESTS)
  add_test(NAME windows/program COMMAND ${PYTHON_FOR_TESTS} ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py)
  set_tests_properties(windows/program PROPERTIES ENVIRONMENT PIDIGITS_EXE=$<TARGET_FILE:pidigits>)
endif()
