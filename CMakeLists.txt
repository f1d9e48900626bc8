cmake_minimum_required(VERSION 3.20)
project(refdex VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(BASE REQUIRED IMPORTED_TARGET gio-2.0 gio-unix-2.0 jansson libpq libxxhash libzstd liblz4 libpcre2-8)

add_compile_definitions(_GNU_SOURCE REFDEX_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow)
include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(common)
