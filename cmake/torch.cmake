# Not find_package(Torch): for a CUDA build that demands the whole CUDA toolkit, though nothing here needs nvcc.
find_path(TORCH_HEADERS ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
add_library(torch INTERFACE IMPORTED)
target_include_directories(torch INTERFACE ${TORCH_HEADERS} ${TORCH_HEADERS}/torch/csrc/api/include)
target_link_libraries(torch INTERFACE ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
find_library(TORCH_CUDA_LIBRARY torch_cuda)
if(TORCH_CUDA_LIBRARY)
  # It registers its kernels as it loads, and no symbol of it is ever named.
  target_link_libraries(torch INTERFACE "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:DEFERS_TORCH>>>:-Wl,--push-state,--no-as-needed,${TORCH_CUDA_LIBRARY},--pop-state>")
endif()
