# What `cmake --install` gives. Every installed file finds the others by relative paths, so the tree can move.
option(PIDIGITS_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
if(NOT PIDIGITS_INSTALL)
  return()
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS pidigits)
if(TARGET pidigits-mpi)
  install(TARGETS pidigits-mpi COMPONENT mpi)
endif()

# The pages, with their links made to work where they land, and the examples that they refer to.
set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/pidigits)
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} docs/*.md)
foreach(page IN LISTS pages)
  set(script ${CMAKE_CURRENT_LIST_DIR}/installed_page.cmake)
  set(copy ${PROJECT_BINARY_DIR}/installed/${page})
  add_custom_command(OUTPUT ${copy}
    COMMAND ${CMAKE_COMMAND} -DFROM=${PROJECT_SOURCE_DIR}/${page} -DTO=${copy} -P ${script}
    DEPENDS ${PROJECT_SOURCE_DIR}/${page} ${script} VERBATIM)
  list(APPEND installed_pages ${copy})
endforeach()
add_custom_target(pidigits-pages ALL DEPENDS ${installed_pages})
install(FILES ${installed_pages} DESTINATION ${doc_dir})
install(DIRECTORY docs/ DESTINATION ${doc_dir} PATTERN *.md EXCLUDE)
install(DIRECTORY examples DESTINATION ${doc_dir} PATTERN build EXCLUDE)
install(FILES LICENSE DESTINATION ${doc_dir} RENAME copyright)
if(WIN32)
  return()
endif()

# The library. Its public interface depends on nothing, so the exported target is the whole CMake package.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pidigits)
install(TARGETS pidigits_library EXPORT pidigits INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/pidigits TYPE INCLUDE)
install(EXPORT pidigits NAMESPACE pidigits:: FILE pidigitsConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(pidigitsConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/pidigitsConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/pidigits.pc.in pidigits.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/pidigits.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The man page and the completions.
pidigits_sources(sources src/cli/manual)
add_executable(pidigits-write-manual ${sources})
target_link_libraries(pidigits-write-manual PRIVATE pidigits_cli pidigits_warnings)
target_compile_options(pidigits-write-manual PRIVATE -O0)
set(manual pidigits.1 pidigits.bash _pidigits pidigits.fish)
add_custom_command(OUTPUT ${manual} COMMAND pidigits-write-manual DEPENDS pidigits-write-manual)
add_custom_target(pidigits-manual ALL DEPENDS ${manual})
install(FILES ${PROJECT_BINARY_DIR}/pidigits.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/pidigits.bash
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME pidigits)
install(FILES ${PROJECT_BINARY_DIR}/_pidigits DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES ${PROJECT_BINARY_DIR}/pidigits.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()
