#include <cstddef>

#include "app/page/shell.hpp"

// The assembler takes the file in as it is, where the compiler would have to read a megabyte of literal.
asm(".pushsection .rodata\n"
    ".local trundle_page_begin, trundle_page_end\n"
    "trundle_page_begin:\n"
    ".incbin \"" PAGE_FILE
    "\"\n"
    "trundle_page_end:\n"
    ".popsection");

extern "C" __attribute__((visibility("hidden"))) const char trundle_page_begin[], trundle_page_end[];

namespace trundle::page {

std::string_view shell() {
  return {trundle_page_begin, static_cast<std::size_t>(trundle_page_end - trundle_page_begin)};
}

}  // namespace trundle::page
