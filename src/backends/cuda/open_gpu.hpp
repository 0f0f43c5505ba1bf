#pragma once

#include <memory>

namespace trundle::cuda {

class Device;

/// The first GPU that CUDA shows. Throws InputError if there is none to use, or the build has no CUDA.
std::shared_ptr<Device> open_gpu();

}  // namespace trundle::cuda
