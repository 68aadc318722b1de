find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

# main.cpp comes first, for a unity build.
add_executable(edgecount-tests main.cpp allocations.cpp interface.cpp vectors.cpp)
target_link_libraries(edgecount-tests PRIVATE
  edgecount-core edgecount-common doctest::doctest Threads::Threads)
target_compile_definitions(edgecount-tests PRIVATE
  VECTORS="${PROJECT_SOURCE_DIR}/../../tests/vectors/" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
if(NOT tensorrt IN_LIST backends)
  target_sources(edgecount-tests PRIVATE tensor_rt.cpp ../src/backends/tensor_rt.cpp)
  target_include_directories(edgecount-tests PRIVATE doubles)
endif()
add_test(NAME edgecount-tests COMMAND edgecount-tests)
set_tests_properties(edgecount-tests PROPERTIES ENVIRONMENT ORT_DISABLE_TELEMETRY=1)
