#pragma once

#include <span>
#include <utility>

#include "collision/face_set.hpp"

namespace trundle {

/// The likeness above which a touch continues a contact.
inline constexpr double kSameContact = 0.7;

/// How like last step's contact a touch is: the cosine between their normals, less for a change of place.
template <class Contact, class Touch>
TRUNDLE_PORTABLE inline double likeness(const Contact& contact, const Touch& touch) {
  const double cosine = dot(contact.normal, touch.normal);
  return contact.offset == touch.offset ? cosine
                                        : cosine - 0.5 * length(contact.offset - touch.offset) / touch.radius;
}

/// Afterwards contact k has the history for touch k: that of the contact most like it, or none. The contacts
/// that have ended come last, for the caller to remove.
template <class List, class Touch>
TRUNDLE_PORTABLE void follow_touches(List& contacts, std::span<const Touch> touches) {
  for (std::size_t k = 0; k < touches.size(); ++k) {
    std::size_t best = contacts.size();
    double most = kSameContact;
    for (std::size_t old = k; old < contacts.size(); ++old) {
      const double own = likeness(contacts[old], touches[k]);
      bool is_best = own > most;
      for (std::size_t later = k + 1; is_best && later < touches.size(); ++later)
        is_best = !(likeness(contacts[old], touches[later]) > own);
      if (!is_best) continue;
      most = own;
      best = old;
    }
    if (best == contacts.size()) contacts.emplace_back();
    if (best != k) {
      const auto kept = contacts[k];  // A GPU has no std::swap.
      contacts[k] = contacts[best];
      contacts[best] = kept;
    }
  }
}

/// The same for contacts with surfaces, whose history carries over from face to face and from surface to
/// surface. The first of them then stand at the manifold's points.
template <class List>
TRUNDLE_INLINE void follow_manifold(List& contacts, std::span<const ContactPoint> manifold,
                                    const Face* faces) {
  const bool stays =
      manifold.size() == 1 && contacts.size() == 1 && likeness(contacts[0], manifold[0]) > kSameContact;
  if (!stays) follow_touches(contacts, manifold);
  for (std::size_t k = 0; k < manifold.size(); ++k) contacts[k].move_to(manifold[k], faces[manifold[k].face]);
}

}  // namespace trundle
