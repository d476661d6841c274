cmake_minimum_required(VERSION 3.18...4.0)
project(cqg LANGUAGES CXX)

option(CQG_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(PYBIND11_FINDPYTHON ON)
find_package(pybind11 CONFIG REQUIRED)

pybind11_add_module(_core MODULE NO_EXTRAS csrc/bindings.cpp csrc/lexer.cpp csrc/parser.cpp csrc/tree.cpp csrc/pack.cpp csrc/search.cpp)
target_compile_features(_core PRIVATE cxx_std_17)
if(NOT MSVC)
  target_compile_options(_core PRIVATE -Wall -Wextra)
endif()
if(CQG_SANITIZE)
  target_compile_options(_core PRIVATE -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_definitions(_core PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_options(_core PRIVATE -fsanitize=address,undefined)
endif()

install(TARGETS _core DESTINATION cqg)
