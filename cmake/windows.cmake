# pidigits.exe, by MinGW-w64's GCC: one file, which needs only Windows' own libraries.
# Threads get the stack that they have on Linux, instead of 2 MiB.
target_link_options(pidigits_platform PUBLIC -static LINKER:--stack,8388608)
target_link_options(pidigits_platform PUBLIC LINKER:--wrap=mbrtowc)  # see platform/windows/win32.cpp
target_compile_definitions(pidigits_platform PUBLIC _WIN32_WINNT=0x0A00 _USE_MATH_DEFINES)  # Windows 10; M_PI
# GCC spills AVX registers as if the stack were aligned for them, which here it is not (its bug 54412). This has
# the assembler, from binutils 2.38 on, turn each aligned move into the unaligned one, which is as fast.
target_compile_options(pidigits_platform PUBLIC -Wa,-muse-unaligned-vector-move)
# A layer as one unit may have more sections than a plain object file counts.
target_compile_options(pidigits_platform PUBLIC -Wa,-mbig-obj)
