#include "app/view/shows.hpp"

namespace trundle::view {

std::unique_ptr<Show> Show::replay(const std::filesystem::path& folder) { return make_replay_show(folder); }

std::unique_ptr<Show> Show::live(const Scene& scene, unsigned threads) {
  return make_live_show(*scene.document_, threads);
}

}  // namespace trundle::view
