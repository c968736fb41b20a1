# The first build's choice of nvcc and cards, on made-up machines: cmake -DROOT=<scratch folder> -P <this file>.
# A machine is a folder with shell scripts that stand in for nvidia-smi and nvcc.
cmake_minimum_required(VERSION 3.22)
if(NOT IS_ABSOLUTE "${ROOT}")
  message(FATAL_ERROR "Name a scratch folder with -DROOT")
endif()
set(machine "${ROOT}/a machine")

set(targets_11.5 35 50 61 70 75 80 86)
set(targets_12.0 50 61 70 75 80 86 87 89 90)
set(targets_12.8 50 61 70 75 80 86 87 89 90 100 101 120)
set(targets_13.0 75 80 86 87 88 89 90 100 110 103 120 121)

function(write_script path text)
  file(WRITE "${machine}/${path}" "#!/bin/sh\n${text}\n")
  file(CHMOD "${machine}/${path}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

# A new machine with these cards, whose driver runs this version of CUDA.
function(new_machine driver)
  file(REMOVE_RECURSE "${machine}")
  list(JOIN ARGN " " cards)
  if(cards)
    write_script(bin/nvidia-smi "if [ $# = 0 ]; then echo '| CUDA Version: ${driver} |'; else printf '%s\\n' ${cards}; fi")
  endif()
endfunction()

# A further argument is the shell command that stands for compiling.
function(add_nvcc folder version)
  list(JOIN targets_${version} " " targets)
  write_script(${folder}/nvcc "case $1 in
    --version) echo 'Cuda compilation tools, release ${version}, V${version}.1' ;;
    --list-gpu-arch) printf 'compute_%s\\n' ${targets} ;;
    *) ${ARGN} ;;
  esac")
endfunction()

# expect(SAYS <text>... [WITH <CMake option>...] [ENV <name=value>...]). Paths are relative to the machine.
function(expect)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SAYS;WITH;ENV")
  set(unset CUDACXX CUDAARCHS CUDAFLAGS CUDAHOSTCXX CUDA_HOME CUDA_PATH CUDAToolkit_ROOT)
  list(TRANSFORM unset PREPEND --unset=)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env ${unset} PATH=${machine}/bin ${arg_ENV}
            ${CMAKE_COMMAND} -DCMAKE_SYSROOT=${machine} ${arg_WITH} -P ${CMAKE_CURRENT_LIST_DIR}/choose.cmake
    OUTPUT_VARIABLE said ERROR_VARIABLE said)
  string(REGEX REPLACE "[ \n]+" " " said "${said}")  # CMake wraps the lines of an error
  string(REPLACE "${machine}/" "" said "${said}")
  foreach(text IN LISTS arg_SAYS)
    string(FIND "${said}" "${text}" place)
    if(place EQUAL -1)
      message(SEND_ERROR "Expected '${text}' in: ${said}")
    endif()
  endforeach()
endfunction()

# Cards that nvcc knows.
new_machine(13.0 8.6 9.0 8.6)
add_nvcc(bin 13.0)
expect(SAYS "chose ON [bin/nvcc] [86 90]")
expect(WITH -DPIDIGITS_ALL_CARDS=ON -DCMAKE_CUDA_ARCHITECTURES=86 SAYS "[75-real 80-real 90 100-real 120-real]")
expect(WITH -DCMAKE_CUDA_ARCHITECTURES=75-virtual SAYS "chose ON [bin/nvcc] [75-virtual]")
expect(ENV CUDAARCHS=80 SAYS "chose ON [bin/nvcc] []")
expect(WITH -DPIDIGITS_CUDA=OFF SAYS "chose OFF [] []")

# No card, and a driver too old to answer.
new_machine("")
expect(SAYS "chose OFF" "since no nvcc was found")
add_nvcc(bin 12.0)
expect(SAYS "chose ON [bin/nvcc] [75-real 80-real 90]")
write_script(bin/nvidia-smi "echo 'Driver 470.1 has no field compute_cap'; exit 2")
expect(SAYS "chose ON [bin/nvcc] [75-real 80-real 90]")

# An RTX 50 gets PTX from an older nvcc, unless a newer one is there.
new_machine(12.8 12.0)
add_nvcc(bin 12.0)
expect(SAYS "chose ON [bin/nvcc] [90-virtual]" "does not know sm_120")
add_nvcc(usr/local/cuda-12.8/bin 12.8)
expect(SAYS "chose ON [usr/local/cuda-12.8/bin/nvcc] [120]")
expect(WITH -DCMAKE_CUDA_COMPILER=${machine}/bin/nvcc SAYS "chose ON [bin/nvcc] [90-virtual]")
expect(ENV "CUDACXX=nvcc" SAYS "chose ON [] [90-virtual]")
new_machine(12.8 12.0 9.0)
add_nvcc(bin 12.0)
expect(SAYS "chose ON [bin/nvcc] [90]")

# Pascal and Volta are too old for the kernels, whatever nvcc offers.
new_machine(12.8 6.1)
add_nvcc(bin 12.8)
expect(SAYS "chose OFF" "for sm_75 and later, and so not for sm_61")
expect(WITH -DPIDIGITS_CUDA=ON SAYS "chose ON [bin/nvcc] [75-real 80-real 90 100-real 120-real]")
new_machine(13.0 6.1 7.5)
add_nvcc(bin 13.0)
expect(SAYS "chose ON [bin/nvcc] [75]" "not for sm_61")
new_machine(12.8 7.0)
add_nvcc(bin 12.0)
expect(SAYS "chose OFF" "not for sm_70")
expect(WITH -DCMAKE_CUDA_ARCHITECTURES=70-real SAYS "CMake Error" "need sm_75 or later, not sm_70")
expect(ENV CUDAARCHS=61 SAYS "CMake Error" "not sm_61")
expect(WITH -DCMAKE_CUDA_ARCHITECTURES=120 SAYS "chose ON [bin/nvcc] [120]")

# Drivers from 610 on name their version of CUDA differently.
new_machine("")
write_script(bin/nvidia-smi
  "if [ $# = 0 ]; then echo '| NVIDIA-SMI 610.43.02 KMD Version: 610.43.02 CUDA UMD Version: 12.9 |'; else echo 8.6; fi")
add_nvcc(bin 13.0)
expect(SAYS "the driver runs only 12")

# A toolkit without cuRAND.
new_machine(13.0 8.6)
add_nvcc(bin 13.0 "[ \"$6\" != curand_kernel.h ]")
expect(SAYS "chose OFF" "does not find curand_kernel.h")
add_nvcc(usr/local/cuda/bin 13.0)
expect(SAYS "chose ON [usr/local/cuda/bin/nvcc] [86]")

# Ubuntu 22.04's own nvcc is too old, and comes first on the PATH.
new_machine(12.8 8.6)
add_nvcc(bin 11.5)
expect(SAYS "chose OFF" "bin/nvcc is version 11.5, and 12 or later is needed")
expect(WITH -DPIDIGITS_CUDA=ON SAYS "CMake Error" "is version 11.5")
add_nvcc(usr/local/cuda/bin 13.0)
expect(SAYS "chose ON [usr/local/cuda/bin/nvcc] [86]" "the driver runs only 12")
add_nvcc(usr/local/cuda-12.8/bin 12.8)
expect(SAYS "chose ON [usr/local/cuda-12.8/bin/nvcc] [86]")

# An nvcc that refuses the default host compiler, and one that is broken.
new_machine(12.8 8.6)
add_nvcc(bin 12.0 "[ $2 = g++-12 ] || ! echo 'error: unsupported GNU version' >&2")
expect(SAYS "chose OFF" "unsupported GNU version")
expect(ENV CUDAHOSTCXX=g++-12 SAYS "chose ON [bin/nvcc] [86]")
write_script(bin/nvcc "exit 127")
expect(SAYS "chose OFF" "does not run")

file(REMOVE_RECURSE "${machine}")
