// Precompiled for this folder: parsing these takes most of the time of a small file.
#include <ATen/core/Tensor.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <span>
