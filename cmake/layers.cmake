add_library(pidigits_warnings INTERFACE)
target_compile_options(pidigits_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
if(PIDIGITS_WERROR)
  target_compile_options(pidigits_warnings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Werror>")
endif()

# The sources below a folder. Those that need CUDA are *.cu, cuda_*.cpp and the files of a folder named cuda;
# likewise for OpenCL. A folder named posix or windows is for that system alone.
function(pidigits_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.cu)
  if(NOT PIDIGITS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$|(^|/)cuda[_/]")
  endif()
  if(NOT PIDIGITS_OPENCL)
    list(FILTER sources EXCLUDE REGEX "(^|/)opencl[_/]")
  endif()
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "(^|/)posix/")
  else()
    list(FILTER sources EXCLUDE REGEX "(^|/)windows/")
  endif()
  set(alone ${sources})
  list(FILTER alone INCLUDE REGEX "\\.cu$|(^|/)main\\.cpp$")
  set_property(SOURCE ${alone} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# A folder as the static library pidigits_<name>. The remaining arguments are what it uses.
function(pidigits_layer name folder)
  pidigits_sources(sources ${folder})
  list(FILTER sources EXCLUDE REGEX "/manual/|/main\\.cpp$")  # programs of their own
  add_library(pidigits_${name} STATIC ${sources})
  target_link_libraries(pidigits_${name} PUBLIC ${ARGN} PRIVATE pidigits_warnings)
  target_compile_options(pidigits_${name} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>")
endfunction()
