// Walks a query's tokens and collects its syntax tree: all that the parser needs beside the grammar itself.
#pragma once

#include <algorithm>

#include "parser.h"

namespace cqg {

using Part = size_t;  // a place in the tree
using Parts = std::vector<Part>;

class Tokens {
 public:
  explicit Tokens(const LexedQuery& query) : query_(query) {}

  const Token& peek(size_t ahead = 0) const { return query_.tokens[std::min(at_ + ahead, query_.tokens.size() - 1)]; }
  const Token& next() { return peek().kind == Token::kEnd ? peek() : query_.tokens[at_++]; }
  // `text` is a symbol, or a keyword in upper case.
  bool at(std::string_view text) const { return peek().is_symbol(text) || peek().is_keyword(text); }
  bool accept(std::string_view text) { return at(text) && ++at_; }
  size_t position() const { return at_; }

  void expect(std::string_view text, const char* construct) {
    if (!accept(text)) expected("'" + std::string(text) + "' " + construct);
  }

  [[noreturn]] void expected(const std::string& what) const {
    std::string_view found = peek().text;
    size_t size = std::min<size_t>(found.size(), 40);
    while (size < found.size() && (found[size] & 0xC0) == 0x80) --size;  // not within a character
    fail("expected " + what + ", but " + (found.empty() ? "the query ends" : "found `" + std::string(found.substr(0, size)) + "`"));
  }

  [[noreturn]] void fail(const std::string& problem) const { query_.fail(peek().offset, problem); }

 private:
  const LexedQuery& query_;
  size_t at_ = 0;
};

class SyntaxWriter {
 public:
  static constexpr Part kNone = 0, kFalse = 1, kTrue = 2, kEmptyText = 3;

  SyntaxWriter() {
    tree.reserve(256);
    tree = {{Syntax::kNone, {}, 0, {}}, {Syntax::kFlag, {}, 0, {}}, {Syntax::kFlag, {}, 1, {}}, {Syntax::kText, {}, 0, {}}};
    depths_.reserve(256);
    depths_.resize(tree.size());
  }

  Part record(Syntax::Kind kind, Parts fields) { return add({kind, std::move(fields), 0, {}}); }
  Part list(Parts items) { return record(Syntax::kList, std::move(items)); }
  Part text(std::string_view text) { return add({Syntax::kText, {}, 0, std::string(text)}); }
  Part integer(int64_t number) { return add({Syntax::kInteger, {}, number, {}}); }
  Part term_text(size_t term) { return add({Syntax::kTermText, {}, static_cast<int64_t>(term), {}}); }
  Part path(std::string_view operator_, Parts steps) { return record(Syntax::kPath, {text(operator_), list(std::move(steps))}); }

  Part call(std::string_view name, Parts arguments, bool distinct = false) {
    return record(Syntax::kCall, {text(name), list(std::move(arguments)), distinct ? kTrue : kFalse});
  }

  Part constant(std::string_view kind, size_t term, Part language = kEmptyText, Part datatype = kEmptyText) {
    return record(Syntax::kConstant, {text(kind), term_text(term), language, datatype, integer(term)});
  }

  std::vector<Syntax> tree;

 private:
  // Compiled Python has no limit on recursion, so what walks the tree relies on this one.
  Part add(Syntax syntax) {
    size_t depth = 0;
    for (Part part : syntax.parts) depth = std::max(depth, depths_[part] + 1);
    if (depth > kMaxDepth) throw QueryError("an expression in the query is too long");
    depths_.push_back(depth);
    tree.push_back(std::move(syntax));
    return tree.size() - 1;
  }

  static constexpr size_t kMaxDepth = 400;
  std::vector<size_t> depths_;
};

}  // namespace cqg
