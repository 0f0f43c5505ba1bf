#pragma once

#include <memory>

#include "language/syntax.hpp"
#include "language/token_stream.hpp"

namespace trundle::lang {

Expression parse_expression(TokenStream& tokens);

bool at_type(const TokenStream& tokens);
Type parse_type(TokenStream& tokens);
Statement parse_block(TokenStream& tokens);

/// A law file has only laws and constants; a program may also have structs, lattices and entries.
enum class ModuleKind { kLawFile, kProgram };
Module parse_module(std::shared_ptr<const Source> source, ModuleKind kind);

}  // namespace trundle::lang
