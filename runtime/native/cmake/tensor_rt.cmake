# The TensorRT back end's sources, and what lies beside the library: the program that builds
# engines, and the graphs that take NV12 frames.
function(add_tensor_rt target headers)
  set(folder ${PROJECT_SOURCE_DIR}/src/backends/tensor_rt)
  target_sources(${target} PRIVATE
    ${folder}/frames.cpp ${folder}/graph.cpp ${folder}/network.cpp ${folder}/plans.cpp)
  add_executable(edgecount-tensorrt-builder ${folder}/builder.cpp)
  foreach(each ${target} edgecount-tensorrt-builder)
    target_include_directories(${each} SYSTEM PRIVATE ${headers})
  endforeach()
  target_link_libraries(edgecount-tensorrt-builder PRIVATE edgecount-common ${ARGN})
  add_dependencies(${target} edgecount-tensorrt-builder)
  foreach(name convert halve peaks)
    configure_file(${PROJECT_SOURCE_DIR}/../edgecount_runtime/backends/tensor_rt/graphs/${name}.onnx
      edgecount-${name}.onnx COPYONLY)
    list(APPEND graphs ${CMAKE_CURRENT_BINARY_DIR}/edgecount-${name}.onnx)
  endforeach()
  set(tensor_rt_graphs ${graphs} PARENT_SCOPE)
endfunction()
