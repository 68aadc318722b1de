cmake_minimum_required(VERSION 3.18)
project(edgecount VERSION 0.1.0 LANGUAGES CXX)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(EDGECOUNT_TESTS "Build the tests" OFF)
option(EDGECOUNT_FUZZER "Build the parsers' fuzzer, which needs Clang" OFF)
if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Each target is compiled as one file, so that the slow headers are read once.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# What is installed finds a back end where the build did, in a pip package for instance.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
# Fused multiply-adds round differently, and would move the edges of zones between processors.
add_compile_options(-ffp-contract=off -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
if(EDGECOUNT_FUZZER)
  add_compile_options(-g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(JPEG)

# Bundles that only name their classes get the Python runtime's defaults for those names.
set(classes_file ${PROJECT_SOURCE_DIR}/../edgecount_runtime/bundle/classes.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${classes_file})
file(READ ${classes_file} well_known_classes)
configure_file(cmake/well_known_classes.hpp.in generated/well_known_classes.hpp @ONLY)

# What the programs need too.
add_library(edgecount-common STATIC
  src/images/png.cpp src/system/error.cpp src/system/files.cpp src/system/process.cpp)
target_include_directories(edgecount-common PUBLIC include src ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(edgecount-common PUBLIC
  nlohmann_json::nlohmann_json OpenSSL::Crypto PNG::PNG ${CMAKE_DL_LIBS})

# The library's inside, which its tests link to as well.
add_library(edgecount-core OBJECT
  src/analytics/approaches.cpp
  src/analytics/crossings.cpp
  src/analytics/debouncer.cpp
  src/analytics/flow.cpp
  src/analytics/frame_clock.cpp
  src/analytics/frame_rate.cpp
  src/analytics/health.cpp
  src/analytics/intervals.cpp
  src/analytics/movement.cpp
  src/analytics/speeds.cpp
  src/analytics/tracker.cpp
  src/analytics/vehicles.cpp
  src/api.cpp
  src/backends/engine.cpp
  src/bundle/bundle.cpp
  src/bundle/classes.cpp
  src/bundle/readout.cpp
  src/counting/counter.cpp
  src/counting/model.cpp
  src/counting/pass.cpp
  src/counting/self_test.cpp
  src/counting/stream.cpp
  src/detection/auto_scale.cpp
  src/detection/slicing.cpp
  src/detection/stillness.cpp
  src/geometry/grid.cpp
  src/ground/points.cpp
  src/images/correlation.cpp
  src/images/damage.cpp
  src/images/frame.cpp
  src/images/grey.cpp
  src/images/resize.cpp
  src/zones/bay_reader.cpp
  src/zones/bays.cpp
  src/zones/region.cpp
  src/zones/reports.cpp
  src/zones/zone_counter.cpp
  src/zones/zones.cpp)
target_link_libraries(edgecount-core PUBLIC edgecount-common)
target_compile_definitions(edgecount-core PRIVATE EDGECOUNT_VERSION="${PROJECT_VERSION}")
include(cmake/backends.cmake)

add_library(edgecount SHARED)
add_library(edgecount::edgecount ALIAS edgecount)
target_link_libraries(edgecount PRIVATE edgecount-core)
target_include_directories(edgecount INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(edgecount PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(edgecount PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_library(edgecount-pictures OBJECT program/pictures.cpp)
target_link_libraries(edgecount-pictures PUBLIC edgecount-common)
if(JPEG_FOUND)
  target_link_libraries(edgecount-pictures PUBLIC JPEG::JPEG)
  target_compile_definitions(edgecount-pictures PRIVATE EDGECOUNT_WITH_JPEG)
endif()

add_executable(edgecount-native program/arguments.cpp program/main.cpp program/records.cpp)
target_link_libraries(edgecount-native PRIVATE edgecount edgecount-pictures CLI11::CLI11)
# Its header takes as long to compile as all the rest of the program.
set_property(SOURCE program/arguments.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(edgecount-native PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/edgecount)
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/edgecount.pc.in edgecount.pc @ONLY)
write_basic_package_version_file(edgecountConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS edgecount EXPORT edgecount)
install(TARGETS edgecount-native)
install(FILES include/edgecount.h TYPE INCLUDE)
install(EXPORT edgecount NAMESPACE edgecount:: FILE edgecountConfig.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/edgecountConfigVersion.cmake DESTINATION ${config_folder})
install(FILES ${PROJECT_BINARY_DIR}/edgecount.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(EDGECOUNT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(EDGECOUNT_FUZZER)
  add_executable(edgecount-fuzzer tests/fuzzer.cpp)
  target_link_libraries(edgecount-fuzzer PRIVATE edgecount-core edgecount-pictures)
  target_link_options(edgecount-fuzzer PRIVATE -fsanitize=fuzzer)
endif()
