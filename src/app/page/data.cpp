#include "app/page/data.hpp"

namespace trundle::page {

std::string json_text(const Json& data) { return data.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string data_element(const Json& data) {
  std::string element = R"(<script id="data" type="application/json">)";
  // In JSON a '<' can only stand in a string, where its escape means the same.
  const std::string text = json_text(data);
  element.reserve(text.size() + 100);
  std::string_view rest = text;
  for (std::size_t at = 0; (at = rest.find('<')) != std::string_view::npos; rest.remove_prefix(at + 1))
    element.append(rest.substr(0, at)).append("\\u003c");
  element.append(rest).append("</script>\n");
  return element;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t from = 0, to = 0; from < bytes.size(); from += 3, to += 4) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - from);
    std::uint32_t bits = 0;
    for (std::size_t k = 0; k < count; ++k)
      bits |= static_cast<unsigned char>(bytes[from + k]) << (16 - 8 * k);
    for (std::size_t k = 0; k <= count; ++k) text[to + k] = kDigits[(bits >> (18 - 6 * k)) & 63];
  }
  return text;
}

}  // namespace trundle::page
