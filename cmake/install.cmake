# The headers, the CMake package, and the CPack archive of both.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/cub_ext)
write_basic_package_version_file(cub_ext-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY cub_ext thrust_ext TYPE INCLUDE)
install(DIRECTORY overlay/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cub_ext-overlay)
install(TARGETS cub_ext cub_ext_everywhere EXPORT cub_ext-targets)
install(EXPORT cub_ext-targets NAMESPACE cub_ext:: DESTINATION ${package_dir})
install(FILES cmake/cub_ext-config.cmake cmake/cub_ext-nccl.cmake ${PROJECT_BINARY_DIR}/cub_ext-config-version.cmake
  DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cub_ext)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME cub_ext-${PROJECT_VERSION})
  include(CPack)
endif()
