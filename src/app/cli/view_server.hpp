#pragma once

#include "app/view/show.hpp"

namespace trundle::cli {

/// Prints an address on the loopback interface, with a secret in it, and serves the show there until the
/// process is ended. Port 0 is any that is free. Throws InputError if the port cannot be had.
void serve(view::Show& show, int port);

}  // namespace trundle::cli
