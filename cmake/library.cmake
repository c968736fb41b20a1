# The public library, pidigits::pidigits. It is shared, and holds the layers and the CUDA runtime, so its users
# need no CUDA Toolkit and see only what include/pidigits declares. The program does not link to it.
pidigits_sources(sources src/library)
add_library(pidigits_interface OBJECT ${sources})  # which the Python module holds too
target_link_libraries(pidigits_interface PUBLIC pidigits_engine PRIVATE pidigits_warnings)
add_library(pidigits_library SHARED)
add_library(pidigits::pidigits ALIAS pidigits_library)
target_link_libraries(pidigits_library PRIVATE pidigits_interface)
target_include_directories(pidigits_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(pidigits_library INTERFACE cxx_std_17)

# Unloading it would pull the code from under the helper threads and the open devices.
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(pidigits_library PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(pidigits_library PROPERTIES
  OUTPUT_NAME pidigits EXPORT_NAME pidigits LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_executable(pidigits-drop-in EXCLUDE_FROM_ALL bench/drop_in.cpp)
add_executable(pidigits-integers EXCLUDE_FROM_ALL bench/integers.cpp)
add_executable(pidigits-ranks-model EXCLUDE_FROM_ALL bench/ranks_model.cpp)
foreach(benchmark pidigits-drop-in pidigits-integers pidigits-ranks-model)
  target_link_libraries(${benchmark} PRIVATE pidigits_library pidigits_commands pidigits_warnings)
endforeach()
