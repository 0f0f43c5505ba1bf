#include "app/report/report.hpp"

#include <fmt/format.h>

#include "app/page/shell.hpp"
#include "app/report/recording.hpp"
#include "app/report/scene_json.hpp"
#include "io/formats/output_file.hpp"
#include "trundle/errors.hpp"

namespace trundle {
namespace {

constexpr std::size_t kLargestReport = 25'000'000, kFrameRoom = 14'000'000;
// Fewer than this make no motion, so spheres are left out instead.
constexpr std::size_t kLeastFrames = 12;
constexpr std::string_view kFrameStart = R"(<script class="frame" type="application/octet-stream">)";
constexpr std::string_view kFrameEnd = "</script>\n";

struct FramePlan {
  std::vector<std::size_t> frames;
  std::size_t stride = 1;  // One sphere in so many is kept.
};

FramePlan plan_frames(const report::Recording& recording, std::size_t room) {
  constexpr std::size_t kFrameOverhead = 160;  // Its element, header and time.
  const std::size_t count = recording.frame_count();
  const auto spread = [&](std::size_t wanted) {
    std::vector<std::size_t> frames(wanted, count - 1);
    for (std::size_t i = 0; i + 1 < wanted; ++i) frames[i] = i * (count - 1) / (wanted - 1);
    return frames;
  };
  const auto size_of = [&](const std::vector<std::size_t>& frames) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
      const bool with_identity = i == 0 || recording.grains_come_and_go();
      size += recording.sphere_count(frames[i]) * report::packed_size(with_identity) * 4 / 3 + kFrameOverhead;
    }
    return size;
  };
  FramePlan plan{spread(count)};
  for (std::size_t size = size_of(plan.frames); size > room; size = size_of(plan.frames)) {
    if (plan.frames.size() <= kLeastFrames) return {plan.frames, size / room + 1};
    plan.frames = spread(std::max(kLeastFrames, plan.frames.size() * room / size));
  }
  return plan;
}

// A tenth is kept back, since the share of spheres that a stride keeps is only right on average.
std::size_t room_beside(const page::Json& data) {
  const std::size_t used = page::shell().size() + page::data_element(data).size();
  return std::min(kFrameRoom, (kLargestReport - std::min(kLargestReport - 100'000, used)) / 10 * 9);
}

void write_page(const std::filesystem::path& folder) {
  report::Recording recording(folder, 1);
  page::Json data = recording.take_data();
  data["kind"] = "report";
  const FramePlan plan =
      recording.frame_count() > 0 ? plan_frames(recording, room_beside(data)) : FramePlan{};
  for (const std::size_t frame : plan.frames) data["frames"].push_back(recording.frame_time(frame));
  if (plan.frames.size() < recording.frame_count())
    data["thinned"].push_back(fmt::format("{} of {} frames", plan.frames.size(), recording.frame_count()));
  if (plan.stride > 1) data["thinned"].push_back(fmt::format("one grain in {}", plan.stride));

  AtomicOutputFile file(folder / "report.html");
  file.write(page::shell());
  file.write(page::data_element(data));
  report::GrainPacker packer;
  for (const std::size_t frame : plan.frames) {
    file.write(kFrameStart);
    file.write(page::base64(packer.pack(recording.grains(frame, plan.stride))));
    file.write(kFrameEnd);
  }
  file.commit();
}

}  // namespace

void write_scene_file(const std::filesystem::path& folder, const Model& model, const RunView& run) {
  AtomicOutputFile file(folder / "scene.json");
  file.write(page::json_text(report::scene_json(model, run)) + "\n");
  file.commit();
}

void write_report(const std::filesystem::path& folder) {
  try {
    write_page(folder);
  } catch (const InputError& error) {
    throw RunError(fmt::format("report.html cannot be made: {}", error.what()));
  }
}

}  // namespace trundle
