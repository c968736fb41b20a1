# The Python module. pip builds it through pyproject.toml. With -DPIDIGITS_PYTHON=ON any build holds the whole
# package in python/, for an interpreter (Python_EXECUTABLE) that has nanobind.
option(PIDIGITS_PYTHON "Build the Python module" OFF)
if(NOT PIDIGITS_PYTHON)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
if(nanobind_VERSION VERSION_LESS 2.5)  # which brought NB_SUPPRESS_WARNINGS
  message(FATAL_ERROR "The Python module needs nanobind 2.5 or later, not ${nanobind_VERSION}")
endif()

pidigits_sources(sources python)
nanobind_add_module(pidigits-python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(pidigits-python PRIVATE pidigits_interface pidigits_cli pidigits_warnings)
# Its CUDA runtime must not meet that of another module.
target_link_options(pidigits-python PRIVATE LINKER:--exclude-libs,ALL)
# Its static objects are never destroyed: see python/core/calls.cpp.
target_link_options(pidigits-python PRIVATE LINKER:--wrap=__cxa_atexit)
set(package ${PROJECT_BINARY_DIR}/python/pidigits)
set_target_properties(pidigits-python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
install(TARGETS pidigits-python DESTINATION pidigits COMPONENT python EXCLUDE_FROM_ALL)

file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/pidigits python/pidigits/*.*)
foreach(file IN LISTS files)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/pidigits/${file} ${package}/${file} SYMBOLIC)
endforeach()
