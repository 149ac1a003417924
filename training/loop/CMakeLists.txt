find_package(MPI REQUIRED COMPONENTS CXX)
restage_module(PUBLIC restage_inference PRIVATE torch nlohmann_json::nlohmann_json MPI::MPI_CXX)
