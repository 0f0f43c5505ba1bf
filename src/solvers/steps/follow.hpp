#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "math/vec3.hpp"

namespace trundle {

/// How like last step's contact a touch is: the cosine between their normals, less for a change of place.
template <class Contact, class Touch>
inline double likeness(const Contact& contact, const Touch& touch) {
  const double cosine = dot(contact.normal, touch.normal);
  return contact.offset == touch.offset ? cosine
                                        : cosine - 0.5 * length(contact.offset - touch.offset) / touch.radius;
}

/// Afterwards contact k has the history for touch k: that of the contact most like it, or none. The contacts
/// that have ended come last, for the caller to remove.
template <class Contact, class Touch>
void follow_touches(std::vector<Contact>& contacts, std::span<const Touch> touches) {
  constexpr double kSameContact = 0.7;
  for (std::size_t k = 0; k < touches.size(); ++k) {
    std::size_t best = contacts.size();
    double most = kSameContact;
    for (std::size_t old = k; old < contacts.size(); ++old) {
      const double own = likeness(contacts[old], touches[k]);
      const auto is_liker = [&](const Touch& later) { return likeness(contacts[old], later) > own; };
      if (own > most && std::ranges::none_of(touches.subspan(k + 1), is_liker)) {
        most = own;
        best = old;
      }
    }
    if (best == contacts.size()) contacts.emplace_back();
    if (best != k) std::swap(contacts[k], contacts[best]);
  }
}

}  // namespace trundle
