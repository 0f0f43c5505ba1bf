#pragma once

#include <cstddef>
#include <memory>

namespace trundle::cuda {

class Device;

/// What a host device has done.
struct Usage {
  std::size_t bytes = 0, peak_bytes = 0;
  std::size_t bytes_moved = 0;  ///< To or from the host.
};

/// Runs kernels on the host, and is as unforgiving as a GPU: threads come in an order drawn from `seed`, and
/// new memory holds rubbish. With seed 0, which is slower, the host also crashes if it reaches into that
/// memory.
std::shared_ptr<Device> make_host_device(unsigned seed, Usage* usage = nullptr);

}  // namespace trundle::cuda
