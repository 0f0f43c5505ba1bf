#pragma once

#include "app/page/data.hpp"
#include "app/page/shell.hpp"
#include "app/view/show.hpp"
#include "io/document/document.hpp"

namespace trundle::view {

std::unique_ptr<Show> make_replay_show(const std::filesystem::path& folder);
std::unique_ptr<Show> make_live_show(Document document, unsigned threads);

inline Reply page_reply(const page::Json& data) {
  return {"text/html; charset=utf-8", std::string(page::shell()) + page::data_element(data)};
}

}  // namespace trundle::view
