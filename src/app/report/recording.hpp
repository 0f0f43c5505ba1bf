#pragma once

#include "app/page/data.hpp"
#include "app/report/frame_file.hpp"

namespace trundle::report {

/// A results folder, as the page gets it. Whatever is missing or damaged there is an InputError.
class Recording {
 public:
  /// Tables get `room` times what they have in report.html.
  Recording(const std::filesystem::path& folder, std::size_t room);

  /// The scene, the summary and the tables, with an empty list of frames.
  [[nodiscard]] const page::Json& data() const { return data_; }
  [[nodiscard]] page::Json take_data() { return std::move(data_); }

  /// None if the tables have all that moves.
  [[nodiscard]] std::size_t frame_count() const { return frames_.size(); }
  [[nodiscard]] double frame_time(std::size_t frame) const { return frames_.at(frame).time; }
  [[nodiscard]] std::size_t sphere_count(std::size_t frame) const {
    return FrameFile(frames_.at(frame).file).size();
  }
  [[nodiscard]] bool grains_come_and_go() const { return grains_come_and_go_; }
  /// One in `stride` of the spheres that are not among the scene's bodies.
  [[nodiscard]] std::vector<Grain> grains(std::size_t frame, std::size_t stride) const;

 private:
  void read_tables(const std::filesystem::path& folder, std::size_t room);

  page::Json data_;
  std::vector<FrameEntry> frames_;
  std::vector<std::uint64_t> body_ids_;  // Ascending.
  bool grains_come_and_go_ = false;
};

}  // namespace trundle::report
