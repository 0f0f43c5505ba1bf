#include "app/results/contacts.hpp"

#include "io/formats/vtk_writer.hpp"

namespace trundle {

// The values stand on both ends of a line, since ParaView's tubes take their width from points.
void write_contact_frame(const RunView& run, const std::filesystem::path& path) {
  const ContactList contacts = contact_list(run);
  const auto at = [&](std::size_t point) { return contacts.at(point / 2); };
  const auto is_start = [](std::size_t point) { return point % 2 == 0; };
  const auto id = [&](std::size_t i) -> std::int64_t {
    if (is_start(i)) return static_cast<std::int64_t>(at(i).id);
    return at(i).with_surface ? -1 : static_cast<std::int64_t>(at(i).other_id);
  };
  VtpWriter::lines(contacts.size, [&](std::size_t i) { return is_start(i) ? at(i).start : at(i).end; })
      .scalars("normal_force", [&](std::size_t i) { return dot(at(i).force, at(i).normal); })
      .scalars("tangential_force",
               [&](std::size_t i) { return length(tangential(at(i).force, at(i).normal)); })
      .vectors("force", [&](std::size_t i) { return is_start(i) ? at(i).force : -at(i).force; })
      .integers("id", id)
      .integers(
          "surface",
          [&](std::size_t i) { return at(i).with_surface ? static_cast<std::int64_t>(at(i).other_id) : 0; })
      .write(path);
}

}  // namespace trundle
