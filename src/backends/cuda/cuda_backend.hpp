#pragma once

#include "backends/particle_backend.hpp"

namespace trundle::cuda {

class Device;

/// Keeps the grains on the device. The model must have passed `check_for_gpu`.
std::unique_ptr<ParticleBackend> make_cuda_backend(std::shared_ptr<Device> device, const Model& model,
                                                   State& state, const Workers& workers);

}  // namespace trundle::cuda
