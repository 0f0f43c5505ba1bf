// How data travels to the page.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace trundle::page {

using Json = nlohmann::json;

/// On one line. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& data);

/// The element that tells the page what to show. No text in the data can end it.
std::string data_element(const Json& data);

std::string base64(std::string_view bytes);

template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace trundle::page
