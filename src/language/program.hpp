#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace trundle::lang {

/// Binary32 results, widened, in row-major order. For a vector the last extent is 3.
struct Array {
  std::vector<std::size_t> shape;
  std::vector<double> values;
};

/// A lattice program and its fields, computed in binary32. Names of objects and entries include the program's
/// namespace, as in "demo.balls". Every member throws InputError for a wrong name or size.
class Program {
 public:
  struct FieldName {
    std::string object, field;
  };

  /// `files` are the law files that `text` calls, found as by law_source. `sizes` has each lattice's extents.
  Program(const std::vector<std::string>& files, std::string_view text,
          const std::map<std::string, std::vector<std::size_t>>& sizes);
  Program(Program&& other) noexcept;
  Program& operator=(Program&& other) noexcept;
  ~Program();

  /// Sets a field from one value a site, or one for all sites. A vector is three numbers in a row.
  void store(const std::string& object, const std::string& field, std::span<const double> values);

  /// A field as it now stands, with the shape [sites].
  Array load(const std::string& object, const std::string& field) const;

  /// Runs an entry `count` times. Returns each recorded field after every step, with the shape [count,
  /// sites]. `after_step` may throw to end the call early.
  std::vector<Array> steps(const std::string& entry, std::size_t count,
                           const std::vector<FieldName>& recorded,
                           const std::function<void()>& after_step = {});

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Calls a law of `file` in binary32, with or without its namespace. Each argument is one value a point or
/// one for all points; the result has the shape [points].
Array call_law(const std::string& file, const std::string& law,
               const std::map<std::string, std::vector<double>>& arguments);

}  // namespace trundle::lang
