#include "backends/mpi/team.hpp"

#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "trundle/errors.hpp"

namespace trundle::mpi {
namespace {

using namespace std::chrono_literals;

enum Tag { kInTurn, kHalo, kAlarm, kEvenDelivery, kOddDelivery };

// MPI counts in an int, so long messages are described as blocks and a rest.
class Layout {
 public:
  explicit Layout(std::size_t bytes) : count(static_cast<int>(bytes)) {
    constexpr int kBlock = 1 << 20;
    if (bytes <= kBlock) return;
    std::array<MPI_Datatype, 2> parts{MPI_BYTE, MPI_BYTE};
    MPI_Type_contiguous(kBlock, MPI_BYTE, parts.data());
    const std::array counts{static_cast<int>(bytes / kBlock), static_cast<int>(bytes % kBlock)};
    const std::array<MPI_Aint, 2> starts{0, static_cast<MPI_Aint>(bytes - bytes % kBlock)};
    MPI_Type_create_struct(2, counts.data(), starts.data(), parts.data(), &type);
    MPI_Type_commit(&type);
    MPI_Type_free(parts.data());
    count = 1;
  }
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;
  ~Layout() {
    if (type != MPI_BYTE) MPI_Type_free(&type);
  }

  int count;
  MPI_Datatype type = MPI_BYTE;
};

class Requests {
 public:
  /// `start` is MPI_Isend, or MPI_Issend.
  void send(decltype(MPI_Isend) start, int to, Tag tag, std::span<const char> bytes) {
    const Layout layout(bytes.size());
    start(bytes.data(), layout.count, layout.type, to, tag, MPI_COMM_WORLD, &pending_.emplace_back());
  }
  void receive(int from, Tag tag, std::span<char> bytes) {
    const Layout layout(bytes.size());
    MPI_Irecv(bytes.data(), layout.count, layout.type, from, tag, MPI_COMM_WORLD, &pending_.emplace_back());
  }
  void meet() { MPI_Ibarrier(MPI_COMM_WORLD, &pending_.emplace_back()); }

  bool are_done() {
    int done = 0;
    MPI_Testall(static_cast<int>(pending_.size()), pending_.data(), &done, MPI_STATUSES_IGNORE);
    return done != 0;
  }

 private:
  std::vector<MPI_Request> pending_;
};

struct Envelope {
  int sender;
  std::size_t size;
};

std::optional<Envelope> look_for(int from, Tag tag) {
  int is_there = 0;
  MPI_Status status;
  MPI_Iprobe(from, tag, MPI_COMM_WORLD, &is_there, &status);
  if (is_there == 0) return std::nullopt;
  MPI_Count size = 0;
  MPI_Get_elements_x(&status, MPI_BYTE, &size);
  return Envelope{status.MPI_SOURCE, static_cast<std::size_t>(size)};
}

void listen_for_alarm() {
  const std::optional<Envelope> alarm = look_for(MPI_ANY_SOURCE, kAlarm);
  if (!alarm) return;
  Bytes bytes(alarm->size);
  MPI_Recv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, alarm->sender, kAlarm, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
  bool is_of_input = false;
  std::string message;
  unpack(std::move(bytes), is_of_input, message);
  if (is_of_input) throw InputError(message);
  throw RunError(message);
}

unsigned ranks_on_this_machine() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int ranks = 1;
  MPI_Comm_size(machine, &ranks);
  MPI_Comm_free(&machine);
  return ranks;
}

unsigned cores_allowed() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace

Team::Team(int& argc, char**& argv) {
  const char* yields = std::getenv("OMPI_MCA_mpi_yield_when_idle");
  const bool is_asked_to_yield = yields != nullptr && std::string_view(yields) == "1";
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  MPI_Allreduce(MPI_IN_PLACE, &granted, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  allows_threads_ = granted >= MPI_THREAD_FUNNELED;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  reach_ = is_first() ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(size_))) : rank_ & -rank_;
  const unsigned share = std::thread::hardware_concurrency() / ranks_on_this_machine();
  cores_ = std::max(1U, std::min(share, cores_allowed()));
  patience_ = share == 0 || is_asked_to_yield ? 0ms : 10ms;
}

Team::~Team() { MPI_Finalize(); }

// MPI's own waiting would keep the core for ever, and could not hear the alarm.
void Team::wait_until(const std::function<bool()>& is_done) const {
  using Wall = std::chrono::steady_clock;
  for (const Wall::time_point began = Wall::now(); !is_done();) {
    if (is_first()) listen_for_alarm();
    const Wall::duration waited = Wall::now() - began;
    if (waited > patience_ + 5us) std::this_thread::sleep_for(std::min<Wall::duration>(waited / 16, 1ms));
  }
}

void Team::send(int to, std::span<const char> bytes) {
  Requests requests;
  requests.send(MPI_Issend, to, kInTurn, bytes);
  wait_until([&] { return requests.are_done(); });
}

void Team::post(int to, std::span<const char> bytes) {
  Requests requests;
  requests.send(MPI_Isend, to, kInTurn, bytes);
  wait_until([&] { return requests.are_done(); });
}

Bytes Team::receive(int from) {
  std::optional<Envelope> envelope;
  wait_until([&] { return (envelope = look_for(from, kInTurn)).has_value(); });
  Bytes bytes(envelope->size);
  Requests requests;
  requests.receive(from, kInTurn, bytes);
  wait_until([&] { return requests.are_done(); });
  return bytes;
}

void Team::swap(std::span<const Link> outgoing, std::span<const Link> incoming) {
  Requests requests;
  for (const auto& [from, bytes] : incoming) requests.receive(from, kHalo, bytes);
  for (const auto& [to, bytes] : outgoing) requests.send(MPI_Isend, to, kHalo, bytes);
  wait_until([&] { return requests.are_done(); });
}

void Team::broadcast(Bytes& bytes) {
  if (!is_first()) bytes = receive(rank_ - reach_);
  Requests requests;
  for (int step = reach_ / 2; step > 0; step /= 2) {
    if (rank_ + step < size_) requests.send(MPI_Isend, rank_ + step, kInTurn, bytes);
  }
  wait_until([&] { return requests.are_done(); });
}

// A rank enters a barrier once all that it sent has been taken, and takes in what comes until all have. One
// that is through may start the next delivery meanwhile, hence the two tags.
std::map<int, Bytes> Team::deliver_bytes(const std::map<int, Bytes>& parcels) {
  is_odd_delivery_ = !is_odd_delivery_;
  const Tag tag = is_odd_delivery_ ? kOddDelivery : kEvenDelivery;
  std::map<int, Bytes> arrived;
  Requests requests;
  const auto take_in = [&] {
    while (const std::optional<Envelope> envelope = look_for(MPI_ANY_SOURCE, tag)) {
      arrived[envelope->sender].resize(envelope->size);
      requests.receive(envelope->sender, tag, arrived[envelope->sender]);
    }
    return requests.are_done();
  };
  for (const auto& [to, bytes] : parcels) requests.send(MPI_Issend, to, tag, bytes);
  wait_until(take_in);
  requests.meet();
  wait_until(take_in);
  return arrived;
}

void Team::raise_alarm(const std::exception& error) {
  std::signal(SIGTERM, SIG_DFL);
  const bool is_of_input = dynamic_cast<const InputError*>(&error) != nullptr;
  const bool is_of_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  const Bytes alarm = pack(is_of_input, is_of_memory ? "out of memory on rank " + std::to_string(rank_)
                                                     : std::string(error.what()));
  Requests requests;
  // A plain send may count as done while the message is still in this rank's buffers, which only calls of MPI
  // empty. So wait until rank 0 is receiving it, and go on calling MPI after that.
  requests.send(MPI_Issend, 0, kAlarm, alarm);
  wait_until([&] { return requests.are_done(); });
  for (;;) {
    look_for(0, kAlarm);
    std::this_thread::sleep_for(10ms);
  }
}

void Team::abort(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace trundle::mpi
