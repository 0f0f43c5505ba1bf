#include "app/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace trundle::cli {
namespace {

std::string rate_text(double steps_a_second, std::uint64_t spheres) {
  if (spheres < 100) return fmt::format("{:.0f} k steps/s", steps_a_second / 1e3);
  return fmt::format("{:.1f} M sphere-steps/s", steps_a_second * static_cast<double>(spheres) / 1e6);
}

std::string bar_text(double share) {
  constexpr std::size_t kWidth = 16;
  return fmt::format("[{:<{}}] {:3.0f} %", std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth,
                     100 * share);
}

}  // namespace

std::string duration_text(double seconds) {
  if (seconds < 10) return fmt::format("{:.2g} s", seconds);
  const double whole = std::round(seconds);
  if (whole < 120) return fmt::format("{:.0f} s", whole);
  if (whole < 7200) return fmt::format("{:.0f} min {:02.0f} s", std::floor(whole / 60), std::fmod(whole, 60));
  return fmt::format("{:.0f} h {:02.0f} min", std::floor(whole / 3600),
                     std::floor(std::fmod(whole, 3600) / 60));
}

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

double ProgressBar::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void ProgressBar::show(const Progress& progress) {
  constexpr double kMemory = 0.97;
  const double now = seconds();
  if (last_seconds_ == 0) last_ = progress;  // A resumed run has not done all this just now.
  recent_seconds_ = kMemory * recent_seconds_ + now - last_seconds_;
  recent_steps_ = kMemory * recent_steps_ + static_cast<double>(progress.steps - last_.steps);
  recent_time_ = kMemory * recent_time_ + progress.time - last_.time;
  last_ = progress;
  last_seconds_ = now;
  if (recent_time_ <= 0 || !takes_line(now)) return;

  const double share = std::min(1.0, progress.time / progress.duration);
  const double left = std::max(0.0, progress.duration - progress.time) * recent_seconds_ / recent_time_;
  draw(fmt::format("{}  t = {:.3g} s  {}  {} left", bar_text(share), progress.time,
                   rate_text(recent_steps_ / recent_seconds_, progress.spheres),
                   duration_text(std::ceil(left))));
}

void ProgressBar::show(const StudyProgress& progress) {
  const auto [done, total] = progress;
  const double now = seconds();
  if (!runs_at_start_) runs_at_start_ = done;  // A resumed study has not done all these just now.
  if (!takes_line(now)) return;
  if (total == 0) return draw(fmt::format("{} runs in {}", done, duration_text(now)));
  const auto fresh = static_cast<double>(done - *runs_at_start_), waiting = static_cast<double>(total - done);
  draw(fmt::format("{}  {} of {} runs{}", bar_text(static_cast<double>(done) / static_cast<double>(total)),
                   done, total,
                   fresh > 0 ? "  " + duration_text(std::ceil(now * waiting / fresh)) + " left" : ""));
}

bool ProgressBar::takes_line(double now) {
  if (!on_terminal_ && now < next_line_) return false;
  next_line_ = now + std::min(now, 60.0);
  return true;
}

void ProgressBar::draw(const std::string& line) {
  fmt::print(stderr, "{}{}{}", on_terminal_ ? "\r" : "", line, on_terminal_ ? "\x1b[K" : "\n");
  is_drawn_ = on_terminal_;
}

void ProgressBar::clear() {
  if (is_drawn_) std::fputs("\r\x1b[K", stderr);
  is_drawn_ = false;
}

}  // namespace trundle::cli
