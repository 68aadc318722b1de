find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

# main.cpp comes first, for a unity build.
add_executable(edgecount-tests main.cpp allocations.cpp bundles.cpp interface.cpp streams.cpp vectors.cpp)
target_link_libraries(edgecount-tests PRIVATE edgecount-core doctest::doctest Threads::Threads)
target_compile_definitions(edgecount-tests PRIVATE
  VECTORS="${PROJECT_SOURCE_DIR}/../../tests/vectors/" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
if(NOT tensorrt IN_LIST backends)
  set(folder ../src/backends/tensor_rt)
  target_sources(edgecount-tests PRIVATE tensor_rt.cpp ${folder}/engine.cpp ${folder}/plans.cpp)
  target_include_directories(edgecount-tests PRIVATE doubles)
  add_executable(edgecount-tensorrt-builder ${folder}/builder.cpp)
  target_include_directories(edgecount-tensorrt-builder PRIVATE doubles)
  target_link_libraries(edgecount-tensorrt-builder PRIVATE edgecount-common)
  add_dependencies(edgecount-tests edgecount-tensorrt-builder)
endif()
add_test(NAME edgecount-tests COMMAND edgecount-tests)
