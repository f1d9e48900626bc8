cmake_minimum_required(VERSION 3.21)
project(refdex VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()

option(REFDEX_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(REFDEX_FUZZ "Build the libFuzzer programs too; needs clang and REFDEX_SANITIZE" OFF)
option(REFDEX_WERROR "Treat warnings as errors" OFF)
option(REFDEX_TESTS "Build the tests" ON)

include(cmake/Embed.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(BASE REQUIRED IMPORTED_TARGET gio-2.0 gio-unix-2.0 jansson libpq libxxhash libzstd liblz4 libpcre2-8
                  libsodium)

add_compile_definitions(_GNU_SOURCE REFDEX_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Werror=implicit-function-declaration
                    $<$<C_COMPILER_ID:Clang>:-Wno-missing-field-initializers>
                    "SHELL:-include \"${PROJECT_SOURCE_DIR}/common/banned.h\"")
if(NOT REFDEX_SANITIZE)
  add_compile_options(-fstack-protector-strong)
  add_link_options(LINKER:-z,relro,-z,now)
endif()
if(REFDEX_WERROR)
  add_compile_options(-Werror)
endif()
if(REFDEX_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(REFDEX_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
include_directories(${PROJECT_SOURCE_DIR})

# A program links it first, so that it serves the other libraries too.
add_library(allocator INTERFACE)
if(NOT REFDEX_SANITIZE)
  find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)
  target_compile_definitions(allocator INTERFACE REFDEX_MIMALLOC)
  target_link_libraries(allocator INTERFACE -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

add_subdirectory(common)
add_subdirectory(indexer)
add_subdirectory(api)
add_subdirectory(cli)
add_subdirectory(packaging)

# The programs find each other, and the front-end as `web`, in their own directory: here as when installed.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/web ${PROJECT_BINARY_DIR}/web SYMBOLIC)

if(REFDEX_TESTS)
  add_subdirectory(fuzz)
  add_subdirectory(tests)
endif()
