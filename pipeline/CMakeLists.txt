restage_module(PUBLIC restage_imaging Qt6::Core PRIVATE restage_inference Qt6::Network OpenSSL::Crypto
               nlohmann_json::nlohmann_json)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(restage_pipeline bundled_sample
  PREFIX / BASE ${resources} FILES ${resources}/sample/room.jpg ${resources}/sample/room.json)
qt_add_resources(restage_pipeline builtin_weights
  PREFIX / BASE ${resources} OPTIONS --no-compress FILES ${resources}/builtin.safetensors)
