find_package(doctest REQUIRED)
find_package(Threads REQUIRED)

# main.cpp comes first, for a unity build.
add_executable(edgecount-tests main.cpp allocations.cpp bundles.cpp interface.cpp streams.cpp vectors.cpp)
target_link_libraries(edgecount-tests PRIVATE edgecount-core doctest::doctest Threads::Threads)
target_compile_definitions(edgecount-tests PRIVATE
  VECTORS="${PROJECT_SOURCE_DIR}/../../tests/vectors/" DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
if(NOT tensorrt IN_LIST backends)
  target_sources(edgecount-tests PRIVATE tensor_rt.cpp)
  add_tensor_rt(edgecount-tests ${CMAKE_CURRENT_SOURCE_DIR}/doubles)
  if(onnxruntime IN_LIST backends)  # which runs the graphs for frames
    target_compile_definitions(edgecount-tests PRIVATE ONNXRUNTIME_FILE="${ONNXRUNTIME_LIBRARY}")
    target_include_directories(edgecount-tests SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
  endif()
endif()
add_test(NAME edgecount-tests COMMAND edgecount-tests)
