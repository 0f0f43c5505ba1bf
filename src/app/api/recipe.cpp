#include "app/api/recipe.hpp"

#include "app/api/shared_run.hpp"
#include "backends/cuda/cuda_backend.hpp"
#include "backends/cuda/limits.hpp"
#include "backends/cuda/open_gpu.hpp"
#include "setup/setup.hpp"

namespace trundle {

Hardware hardware_for(unsigned threads, Device device) {
  constexpr unsigned kMostThreads = 1024;
  if (threads > kMostThreads) refuse({}, "threads: at most " + std::to_string(kMostThreads) + " can be used");
  if (device == Device::kCpu) return {threads};
  if (set_up_shared_run)
    refuse({}, "--device cuda cannot be shared among ranks; start the run without mpirun");
  return {threads, [](const Model& model, State& state, const Workers& workers) {
            cuda::check_for_gpu(model);
            return cuda::make_cuda_backend(cuda::open_gpu(), model, state, workers);
          }};
}

std::pair<std::shared_ptr<const Recipe>, Start> read_recipe(Document document, unsigned threads,
                                                            Device device, Hardware& hardware) {
  Setup setup = set_up_shared_run ? set_up_shared_run(document, hardware) : read_setup(document);
  Fingerprint fingerprint = fingerprint_of(document, setup.model.input_files);
  if (!document.file.empty()) document.file = std::filesystem::absolute(document.file);
  return {std::make_shared<const Recipe>(
              Recipe{std::move(document), threads, device, std::move(setup.model), std::move(fingerprint)}),
          std::move(setup.start)};
}

}  // namespace trundle
