pkg_check_modules(TESTING REQUIRED IMPORTED_TARGET check libcurl)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.c unit/*.c service/*.c)
add_executable(refdex-tests ${sources})
target_compile_definitions(refdex-tests PRIVATE SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
                                                BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")
target_link_libraries(refdex-tests PRIVATE fuzz cli api indexer common PkgConfig::TESTING)
