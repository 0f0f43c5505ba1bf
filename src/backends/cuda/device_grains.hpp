#pragma once

#include "solvers/steps/grain_engine.hpp"

namespace trundle::cuda {

class Device;

/// Keeps the grains on the device. The model must have passed `check_for_gpu`.
std::unique_ptr<ParticleBackend> make_cuda_backend(std::shared_ptr<Device> device, const Model& model,
                                                   const Particles& grains, const Workers& workers);

}  // namespace trundle::cuda
