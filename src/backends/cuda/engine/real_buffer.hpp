#pragma once

#include "backends/cuda/buffer.hpp"

namespace trundle::cuda {

/// Quads in single or double precision.
class RealBuffer {
 public:
  RealBuffer(Device& device, bool is_mixed) : bytes_(device), is_mixed_(is_mixed) {}

  [[nodiscard]] RealQuads view() const { return {bytes_.data(), is_mixed_}; }
  void resize(std::size_t quads) { bytes_.resize(quads * quad_bytes()); }

  /// Calls `read` with a copy on the host.
  template <class Read>
  void fetch(const Read& read) const {
    std::vector<Quad<double>> copy = room_for(bytes_.size());
    if (!copy.empty()) bytes_.device().download(copy.data(), bytes_.data(), bytes_.size());
    read(RealQuads{copy.data(), is_mixed_});
  }

  /// Takes what `write` leaves in so many quads on the host.
  template <class Write>
  void assign(std::size_t quads, const Write& write) {
    resize(quads);
    std::vector<Quad<double>> copy = room_for(bytes_.size());
    write(RealQuads{copy.data(), is_mixed_});
    if (!copy.empty()) bytes_.device().upload(bytes_.data(), copy.data(), bytes_.size());
  }

 private:
  [[nodiscard]] std::size_t quad_bytes() const {
    return is_mixed_ ? sizeof(Quad<float>) : sizeof(Quad<double>);
  }
  static std::vector<Quad<double>> room_for(std::size_t bytes) {
    return std::vector<Quad<double>>((bytes + sizeof(Quad<double>) - 1) / sizeof(Quad<double>));
  }

  Buffer<std::byte> bytes_;
  bool is_mixed_;
};

}  // namespace trundle::cuda
