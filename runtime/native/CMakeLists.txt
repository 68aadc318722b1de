cmake_minimum_required(VERSION 3.18)
project(edgecount VERSION 0.1.0 LANGUAGES CXX)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(EDGECOUNT_TESTS "Build the tests" OFF)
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

find_package(nlohmann_json 3.10 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(JPEG)

# What the program needs too.
add_library(edgecount-common OBJECT src/error.cpp src/png.cpp)
target_include_directories(edgecount-common PUBLIC include)
target_link_libraries(edgecount-common PUBLIC PNG::PNG nlohmann_json::nlohmann_json)

# The library's inside, which its tests link to as well.
add_library(edgecount-core OBJECT
  src/api.cpp
  src/backends/engine.cpp
  src/bays.cpp
  src/bundle.cpp
  src/counter.cpp
  src/crossings.cpp
  src/files.cpp
  src/frame.cpp
  src/grid.cpp
  src/model.cpp
  src/pass.cpp
  src/readout.cpp
  src/region.cpp
  src/resize.cpp
  src/self_test.cpp
  src/spaces.cpp
  src/tally.cpp
  src/tracker.cpp
  src/traffic.cpp
  src/zones.cpp)
target_link_libraries(edgecount-core PUBLIC edgecount-common OpenSSL::Crypto)
target_compile_definitions(edgecount-core PRIVATE EDGECOUNT_VERSION="${PROJECT_VERSION}")
include(cmake/backends.cmake)

add_library(edgecount SHARED)
add_library(edgecount::edgecount ALIAS edgecount)
target_link_libraries(edgecount PRIVATE edgecount-core edgecount-common)
target_include_directories(edgecount INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(edgecount PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(edgecount PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_executable(edgecount-native
  program/arguments.cpp program/main.cpp program/pictures.cpp program/records.cpp)
target_link_libraries(edgecount-native PRIVATE edgecount edgecount-common)
if(JPEG_FOUND)
  target_link_libraries(edgecount-native PRIVATE JPEG::JPEG)
  target_compile_definitions(edgecount-native PRIVATE EDGECOUNT_WITH_JPEG)
endif()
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
