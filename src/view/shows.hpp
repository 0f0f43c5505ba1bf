#pragma once

#include "page/data.hpp"
#include "page/shell.hpp"
#include "scene/document.hpp"
#include "view/show.hpp"

namespace trundle::view {

std::unique_ptr<Show> make_replay_show(const std::filesystem::path& folder);
std::unique_ptr<Show> make_live_show(Document document, unsigned threads);

inline Reply page_reply(const page::Json& data) {
  return {"text/html; charset=utf-8", std::string(page::shell()) + page::data_element(data)};
}

}  // namespace trundle::view
