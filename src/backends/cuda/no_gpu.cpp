// Takes the place of gpu/ in a build without the CUDA toolkit.
#include "backends/cuda/open_gpu.hpp"
#include "trundle/errors.hpp"

namespace trundle::cuda {

std::shared_ptr<Device> open_gpu() {
  throw InputError(
      "device \"cuda\": this build of Trundle has no CUDA; docs/gpu.md tells how to make one that has");
}

}  // namespace trundle::cuda
