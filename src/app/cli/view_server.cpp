#include "app/cli/view_server.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <mutex>
#include <random>

namespace trundle::cli {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kPlainText = "text/plain; charset=utf-8";
constexpr std::size_t kLargestRequest = 1 << 16;

std::string new_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

// In a time that does not tell how much of a guess was right.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i)
    difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
  return difference == 0;
}

// Another site can lead a browser here under a name of its own, or send it here from its own page. The port
// is left open, for a tunnel may change it.
bool is_from_own_page(const httplib::Request& request) {
  const std::string host = request.get_header_value("Host"), name = host.substr(0, host.rfind(':'));
  return (name == kLoopback || name == "localhost") &&
         (!request.has_header("Origin") || request.get_header_value("Origin") == "http://" + host);
}

// Through a provider, since the library would take seconds to compress a plain body.
void send(httplib::Response& response, int status, view::Reply reply) {
  response.status = status;
  const auto body = std::make_shared<std::string>(std::move(reply.body));
  if (body->empty()) return;
  response.set_content_provider(body->size(), reply.type,
                                [body](std::size_t offset, std::size_t size, httplib::DataSink& sink) {
                                  return offset <= body->size() && size <= body->size() - offset &&
                                         sink.write(body->data() + offset, size);
                                });
}

void answer(view::Show& show, const std::string& route, const httplib::Request& request,
            httplib::Response& response) {
  try {
    std::optional<view::Reply> reply =
        request.method == "POST" ? show.post(route, request.body) : show.get(route);
    const int status = reply ? 200 : 404;
    send(response, status, std::move(reply).value_or(view::Reply{kPlainText, "There is no such page."}));
  } catch (const InputError& error) {
    send(response, 400, {kPlainText, error.what()});
  } catch (const std::exception& error) {
    send(response, 500, {kPlainText, error.what()});
  }
}

int bind_port(httplib::Server& server, int port) {
  // The library's own options would let a second program share the port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int bound = port == 0                              ? server.bind_to_any_port(kLoopback)
                    : server.bind_to_port(kLoopback, port) ? port
                                                           : -1;
  if (bound < 0)
    throw InputError(
        fmt::format("cannot listen on port {} of {}; choose another with --port", port, kLoopback));
  return bound;
}

}  // namespace

void serve(view::Show& show, int port) {
  const std::string root = "/" + new_token() + "/";
  httplib::Server server;
  server.set_tcp_nodelay(true).set_payload_max_length(kLargestRequest).set_keep_alive_max_count(1000);
  server.set_default_headers({{"Cache-Control", "no-store"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"},
                              {"X-Frame-Options", "DENY"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    if (is_from_own_page(request) && starts_with_secret(request.path, root))
      return httplib::Server::HandlerResponse::Unhandled;
    send(response, 403, {kPlainText, "Open the address that trundle view has printed."});
    return httplib::Server::HandlerResponse::Handled;
  });
  std::mutex one_at_a_time;
  const httplib::Server::Handler handler = [&](const httplib::Request& request, httplib::Response& response) {
    const std::scoped_lock lock(one_at_a_time);
    answer(show, request.path.substr(root.size()), request, response);
  };
  server.Get(".*", handler).Post(".*", handler);
  fmt::print("Open http://{}:{}{} in a browser. Ctrl-C ends this.\n", kLoopback, bind_port(server, port),
             root);
  std::fflush(stdout);
  if (!server.listen_after_bind()) throw RunError("the viewer's server has failed");
}

}  // namespace trundle::cli
