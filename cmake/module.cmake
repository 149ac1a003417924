add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
add_compile_definitions(QT_NO_KEYWORDS)
add_link_options(LINKER:--as-needed)

# Makes the library restage_<folder> from the sources of the calling folder.
# The arguments are those of target_link_libraries.
function(restage_module)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(restage_${folder} STATIC ${sources} CMakeLists.txt)
  set_target_properties(restage_${folder} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(restage_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(restage_${folder} ${ARGN})
endfunction()

# Precompiles common.h for `target`, and any further headers given.
function(restage_precompile target)
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common.h ${ARGN})
  # ccache needs it in order to keep what was compiled with them.
  target_compile_options(${target} PRIVATE -fpch-preprocess)
endfunction()
