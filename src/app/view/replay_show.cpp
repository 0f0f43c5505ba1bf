#include <fmt/format.h>

#include <utility>

#include "app/report/recording.hpp"
#include "app/view/shows.hpp"
#include "io/formats/cells.hpp"

namespace trundle::view {
namespace {

// What a browser can be expected to hold.
constexpr std::size_t kTableRoom = 20, kMostGrains = 5'000'000;

class ReplayShow final : public Show {
 public:
  explicit ReplayShow(std::filesystem::path folder)
      : folder_(std::move(folder)), recording_(folder_, kTableRoom) {}

  std::optional<Reply> get(const std::string& route) override {
    if (route.empty()) return open_page();
    constexpr std::string_view kFrames = "frames/";
    if (!route.starts_with(kFrames)) return std::nullopt;
    const std::optional<std::uint64_t> frame = parse_whole_number(route.substr(kFrames.size()));
    if (!frame || *frame >= recording_.frame_count()) return std::nullopt;
    return Reply{"application/octet-stream", report::GrainPacker().pack(recording_.grains(*frame, stride_))};
  }

 private:
  // Loading the page again shows what a run has written since.
  Reply open_page() {
    if (std::exchange(was_opened_, true)) recording_ = report::Recording(folder_, kTableRoom);
    page::Json data = recording_.data();
    data["kind"] = "replay";
    stride_ = 1;
    for (std::size_t frame = 0; frame < recording_.frame_count(); ++frame) {
      data["frames"].push_back(recording_.frame_time(frame));
      stride_ = std::max(stride_, (recording_.sphere_count(frame) + kMostGrains - 1) / kMostGrains);
    }
    if (stride_ > 1) data["thinned"].push_back(fmt::format("one grain in {}", stride_));
    return page_reply(data);
  }

  std::filesystem::path folder_;
  report::Recording recording_;
  std::size_t stride_ = 1;
  bool was_opened_ = false;
};

}  // namespace

std::unique_ptr<Show> make_replay_show(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "scene.json"))
    refuse({folder.string()},
           "holds no results to replay: it has no scene.json. Give a scene file, or the folder of a run");
  return std::make_unique<ReplayShow>(folder);
}

}  // namespace trundle::view
