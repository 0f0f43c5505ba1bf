#pragma once

#include <chrono>

#include "backends/mpi/message.hpp"

namespace trundle::mpi {

/// The ranks of a run, and all that passes between them. Sums go up a fixed tree and arrivals are taken in
/// the order of their senders, so timing changes no bit.
///
/// On rank 0, anything that waits throws the error for which another rank has raised the alarm.
class Team {
 public:
  /// Where one neighbour's part of a halo lies.
  struct Link {
    int rank;
    std::span<char> bytes;
  };

  Team(int& argc, char**& argv);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_first() const { return rank_ == 0; }
  /// This rank's share of its machine's cores.
  [[nodiscard]] unsigned cores() const { return cores_; }
  /// Whether the MPI library of every rank bears other threads beside the one that calls it.
  [[nodiscard]] bool allows_threads() const { return allows_threads_; }

  /// Returns only once `to` has asked for it, so that a stream of them takes no memory there.
  void send(int to, std::span<const char> bytes);
  Bytes receive(int from);
  /// Between neighbours, each of which knows the sizes.
  void swap(std::span<const Link> outgoing, std::span<const Link> incoming);

  // Every rank calls these.

  /// From rank 0.
  void broadcast(Bytes& bytes);

  /// Calls `combine(value, later)` in the order of the ranks. Only rank 0 gets the result.
  template <class T, class Combine>
  T reduce(T value, const Combine& combine) {
    for (int step = 1; step < reach_ && rank_ + step < size_; step *= 2) {
      T later{};
      unpack(receive(rank_ + step), later);
      combine(value, later);
    }
    if (!is_first()) post(rank_ - reach_, pack(value));
    return value;
  }

  template <class T>
  std::vector<T> gather(std::vector<T> items) {
    return reduce(std::move(items), extend<T>);
  }

  template <class T>
  T spread(T value) {
    Bytes bytes = is_first() ? pack(value) : Bytes();
    broadcast(bytes);
    if (!is_first()) unpack(std::move(bytes), value);
    return value;
  }

  /// Delivers each parcel to its rank, and returns those for this one by their senders. Only ranks that have
  /// something for one another exchange messages.
  template <class T>
  std::map<int, T> deliver(std::map<int, T> parcels) {
    std::map<int, T> arrived;
    arrived.insert(parcels.extract(rank_));
    std::map<int, Bytes> packed;
    for (; !parcels.empty(); parcels.erase(parcels.begin()))
      packed[parcels.begin()->first] = pack(parcels.begin()->second);
    packed = deliver_bytes(packed);
    for (auto& [sender, bytes] : packed) unpack(std::move(bytes), arrived[sender]);
    return arrived;
  }

  // Failing.

  /// On another rank than 0: leaves the error to rank 0, and waits to be ended.
  [[noreturn]] void raise_alarm(const std::exception& error);
  /// Ends all ranks, whatever they are doing.
  [[noreturn]] static void abort(int status);

 private:
  void post(int to, std::span<const char> bytes);
  std::map<int, Bytes> deliver_bytes(const std::map<int, Bytes>& parcels);
  void wait_until(const std::function<bool()>& is_done) const;

  int rank_ = 0, size_ = 1;
  int reach_ = 1;  // This rank heads the tree of so many, from itself on.
  unsigned cores_ = 1;
  std::chrono::microseconds patience_{};  // How long a wait keeps its core.
  bool allows_threads_ = false;
  bool is_odd_delivery_ = false;
};

}  // namespace trundle::mpi
