#include "io/sdf/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <sstream>

#include "core/suggest.hpp"

namespace trundle::sdf {
namespace {

// Each list is words with spaces between. A child is of the kind that its tag names, or of another if it is
// written "tag=kind". A kind that has no row is a plain value.
struct SchemaRow {
  const char* kind;
  const char* attributes;
  const char* single = "";
  const char* repeated = "";
  const char* unchecked = "";  // Read elsewhere, rejected elsewhere, or of no effect on the motion.
};

constexpr auto kSchema = std::to_array<SchemaRow>({
    {"world_file", "version", "world"},
    {"model_file", "version", "", "", "model actor"},
    {"included_file", "version", "model"},
    {"world", "", "gravity state", "include frame joint physics",
     "model plugin population actor road audio wind atmosphere magnetic_field spherical_coordinates"},
    {"physics", "default type", "gravity max_step_size", "",
     "ode bullet simbody dart real_time_factor real_time_update_rate update_rate magnetic_field"},
    {"model", "canonical_link placement_frame", "pose static self_collide scale", "link joint frame include",
     "model plugin gripper model_state allow_auto_disable enable_wind"},
    {"include", "merge", "uri name pose static placement_frame", "", "plugin model_state"},
    {"frame", "attached_to", "pose"},
    {"pose", "relative_to frame degrees rotation_format"},
    {"link", "", "pose inertial gravity kinematic self_collide velocity_decay", "collision",
     "projector audio_sink audio_source battery particle_emitter frame enable_wind must_be_base_link"},
    {"velocity_decay", "", "linear angular"},
    {"inertial", "auto", "mass pose inertia density", "", "fluid_added_mass auto_inertia_params frame"},
    {"inertia", "", "ixx iyy izz ixy ixz iyz"},
    {"collision", "", "pose geometry surface density", "", "auto_inertia_params frame"},
    {"geometry", "", "box sphere cylinder capsule cone ellipsoid plane mesh heightmap", "",
     "empty image polyline"},
    {"box", "", "size"},
    {"sphere", "", "radius"},
    {"cylinder", "", "radius length"},
    {"capsule", "", "radius length"},
    {"cone", "", "radius length"},
    {"ellipsoid", "", "radii"},
    {"heightmap", "", "uri size pos", "", "texture blend use_terrain_paging sampling"},
    {"plane", "", "normal size"},
    {"mesh", "optimization", "uri scale submesh", "", "convex_decomposition"},
    {"submesh", "", "name center"},
    {"surface", "", "friction=surface_friction contact bounce", "", "soft_contact"},
    {"surface_friction", "", "ode=ode_friction torsional bullet=bullet_friction"},
    {"ode_friction", "", "mu mu2 fdir1 slip1 slip2"},
    {"bullet_friction", "", "friction friction2 fdir1 rolling_friction"},
    {"torsional", "", "coefficient use_patch_radius patch_radius surface_radius ode=ode_torsion"},
    {"ode_torsion", "", "slip"},
    {"contact", "",
     "ode=ode_contact elastic_modulus poissons_ratio collide_bitmask category_bitmask "
     "collide_without_contact",
     "", "bullet collide_without_contact_bitmask"},
    {"ode_contact", "", "kp", "", "kd max_vel min_depth soft_cfm soft_erp"},
    {"bounce", "", "restitution_coefficient threshold"},
    {"joint", "type", "parent child pose axis axis2=axis", "",
     "physics frame gearbox_ratio gearbox_reference_body thread_pitch screw_thread_pitch"},
    {"axis", "", "xyz dynamics limit use_parent_model_frame initial_position", "", "mimic"},
    {"xyz", "expressed_in"},
    {"dynamics", "", "damping friction spring_reference spring_stiffness"},
    {"limit", "", "lower upper", "", "effort velocity stiffness dissipation"},
    {"velocity_plugin", "filename", "linear angular"},
    {"state", "world_name", "", "",
     "model model_state light_state joint_state insertions deletions sim_time wall_time real_time "
     "iterations"},
    {"saved_model", "", "pose scale", "", "model model_state link link_state joint joint_state frame"},
    {"saved_link", "", "pose velocity linear_velocity angular_velocity", "",
     "acceleration linear_acceleration angular_acceleration wrench force torque collision collision_state "
     "frame"},
    {"angular_velocity", "degrees"},
    {"urdf_robot", "version", "", "link=urdf_link joint=urdf_joint",
     "gazebo transmission ros2_control mujoco"},
    {"urdf_link", "type", "inertial=urdf_inertial", "collision=urdf_collision",
     "contact collision_checking self_collision_checking"},
    {"urdf_inertial", "", "origin=urdf_origin mass=urdf_mass inertia=urdf_inertia"},
    {"urdf_origin", "xyz rpy"},
    {"urdf_mass", "value"},
    {"urdf_inertia", "ixx iyy izz ixy ixz iyz"},
    {"urdf_collision", "group", "origin=urdf_origin geometry=urdf_geometry", "", "verbose"},
    {"urdf_geometry", "",
     "box=urdf_box sphere=urdf_sphere cylinder=urdf_cylinder capsule=urdf_cylinder mesh=urdf_mesh"},
    {"urdf_box", "size"},
    {"urdf_sphere", "radius"},
    {"urdf_cylinder", "radius length"},
    {"urdf_mesh", "filename scale"},
    {"urdf_joint", "type dont_collapse",
     "parent=urdf_end child=urdf_end origin=urdf_origin axis=urdf_origin limit=urdf_limit "
     "dynamics=urdf_dynamics",
     "", "mimic calibration safety_controller"},
    {"urdf_end", "link"},
    {"urdf_limit", "lower upper effort velocity acceleration deceleration jerk"},
    {"urdf_dynamics", "damping friction D K mu_coulomb mu_viscous"},
});

// These move nothing, wherever they stand.
constexpr const char* kOnlyForShow =
    "visual material light sensor scene gui cast_shadows transparency laser_retro max_contacts";

std::vector<std::string> words_of(const char* text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

bool has_word(const std::vector<std::string>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

struct ElementRule {
  struct Child {
    std::string kind;
    bool is_single;
  };

  std::vector<std::string> attributes;
  std::map<std::string, Child, std::less<>> checked;
  std::vector<std::string> tags;  // Of all children. None for a value.
};

ElementRule rule_from(const SchemaRow& row) {
  ElementRule rule{words_of(row.attributes), {}, words_of(row.unchecked)};
  for (const auto& [list, is_single] : {std::pair(row.single, true), std::pair(row.repeated, false)}) {
    for (const std::string& word : words_of(list)) {
      const std::size_t equals = word.find('=');
      rule.tags.push_back(word.substr(0, equals));
      rule.checked[rule.tags.back()] = {equals == std::string::npos ? word : word.substr(equals + 1),
                                        is_single};
    }
  }
  return rule;
}

const ElementRule& rule_for(std::string_view kind) {
  static const ElementRule value;
  static const auto rules = [] {
    std::map<std::string_view, ElementRule> all;
    for (const SchemaRow& row : kSchema) all[row.kind] = rule_from(row);
    return all;
  }();
  const auto found = rules.find(kind);
  return found == rules.end() ? value : found->second;
}

// SDF leaves names with a prefix to other programs, but a preprocessor's stand for SDF that is missing.
bool is_template(std::string_view name) { return name.starts_with("xacro:") || name.starts_with("xi:"); }
bool is_foreign(std::string_view name) {
  return name == "xmlns" || (name.find(':') != std::string_view::npos && !is_template(name));
}

std::string advice_on_attribute(const Element& element, const ElementRule& rule, const std::string& name,
                                const std::string& value) {
  if (has_word(rule.tags, name)) return fmt::format("; write <{0}>{1:.60}</{0}> inside it", name, value);
  if (name == "value" && rule.tags.empty())
    return fmt::format("; write <{0}>{1:.60}</{0}>", element.tag(), value);
  const std::string nearest = nearest_word(name, rule.attributes);
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", quoted_text(nearest));
}

void check_attributes(const Element& element, const ElementRule& rule, Report& report) {
  std::set<std::string> met;
  for (const auto& [name, value] : element.attributes()) {
    const bool is_label = name == "name" && !has_word(rule.tags, name);
    if (!met.insert(name).second) {
      report.reject_part(element,
                         fmt::format("a second attribute {} on <{}>", quoted_text(name), element.tag()));
    } else if (!value.empty() && !is_label && !is_foreign(name) && !has_word(rule.attributes, name)) {
      report.reject_part(element,
                         fmt::format("the attribute {}, which is unknown on <{}>{}", quoted_text(name),
                                     element.tag(), advice_on_attribute(element, rule, name, value)));
    }
  }
}

// Prose beside elements is a note, as in Gazebo's own worlds.
void check_stray_text(const Element& element, const ElementRule& rule, Report& report) {
  const std::string text = element.text();
  const bool is_note = element.children().empty() ? text.empty() : text.find_first_of("0123456789&${") != 0;
  if (rule.tags.empty() || is_note) return;
  report.reject_part(
      element, fmt::format("the text {} in <{}>, which holds only elements, such as <{}>", quoted_text(text),
                           element.tag(), rule.checked.empty() ? rule.tags[0] : rule.checked.begin()->first));
}

void reject_unknown_child(const Element& element, const ElementRule& rule, const Element& child,
                          Report& report) {
  if (has_word(rule.attributes, child.tag())) {
    return report.reject_part(child, fmt::format("<{0}>, which is an attribute: write <{1} {0}=\"{2:.60}\"/>",
                                                 child.tag(), element.tag(), child.text()));
  }
  const std::string nearest = nearest_word(child.tag(), rule.tags);
  const std::string advice = is_template(child.tag()) ? "; expand the template first"
                             : nearest.empty()        ? ""
                                                      : "; did you mean <" + nearest + ">?";
  report.reject_part(child,
                     fmt::format("<{:.60}>, which is unknown in <{}>{}", child.tag(), element.tag(), advice));
}

}  // namespace

void check_schema(const Element& element, std::string_view kind, Report& report) {
  static const std::vector<std::string> only_for_show = words_of(kOnlyForShow);
  const ElementRule& rule = rule_for(kind);
  check_attributes(element, rule, report);
  check_stray_text(element, rule, report);
  std::map<std::string_view, std::string> firsts;  // By tag. The XML is filled in when a second is met.
  for (const Element& child : element.children()) {
    const auto found = rule.checked.find(child.tag());
    if (found == rule.checked.end()) {
      if (!has_word(rule.tags, child.tag()) && !has_word(only_for_show, child.tag()) &&
          !is_foreign(child.tag()))
        reject_unknown_child(element, rule, child, report);
      continue;
    }
    const auto [first, is_new] = firsts.try_emplace(child.tag());
    if (is_new || !found->second.is_single) {
      check_schema(child, found->second.kind, report);
      continue;
    }
    if (first->second.empty()) first->second = element[found->first.c_str()].xml();
    if (child.xml() != first->second) {
      report.reject_part(child, fmt::format("a second <{}> in <{}>, which differs from the first",
                                            child.tag(), element.tag()));
    }
  }
}

}  // namespace trundle::sdf
