restage_module(PUBLIC restage_imaging PRIVATE restage_inference Qt6::Core Qt6::Network OpenSSL::Crypto)
