# libtorch's parallel_for is compiled into its caller, and runs on one thread without OpenMP.
find_package(OpenMP REQUIRED)
restage_module(PRIVATE torch nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
# The wide vectors of kernels/ never cross a call that is not inlined.
target_compile_options(restage_inference PRIVATE -Wno-psabi -ffp-contract=fast)
target_precompile_headers(restage_inference PRIVATE common.h)
target_compile_options(restage_inference PRIVATE -fpch-preprocess)
