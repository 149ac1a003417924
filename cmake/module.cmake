add_compile_options(-Wall -Wextra -Wshadow=local -Wno-missing-field-initializers -Wno-subobject-linkage)
add_compile_definitions(QT_NO_KEYWORDS)
add_link_options(LINKER:--as-needed)

# Compiles the sources of each of the target's folders as one, which spares most of the work on the libraries'
# headers and templates. The files of a folder must therefore not define one name twice, even privately.
function(restage_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source ${ARGN})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the library restage_<folder> from the sources of the calling folder, less those of modules in it.
# The arguments are those of target_link_libraries.
function(restage_module)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  get_directory_property(others SUBDIRECTORIES)
  foreach(other ${others})
    file(GLOB_RECURSE theirs ${other}/*)
    list(REMOVE_ITEM sources ${theirs})
  endforeach()
  add_library(restage_${folder} STATIC ${sources} CMakeLists.txt)
  set_target_properties(restage_${folder} PROPERTIES LINKER_LANGUAGE CXX)
  restage_unite(restage_${folder} ${sources})
  target_include_directories(restage_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(restage_${folder} ${ARGN})
endfunction()

# Precompiles common.h for `target`.
function(restage_precompile target)
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common.h)
  # ccache needs it in order to keep what was compiled with them.
  target_compile_options(${target} PRIVATE -fpch-preprocess)
endfunction()
