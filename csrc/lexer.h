// Splits a query into tokens, and sets its names and values apart, so that one parse serves every query of a structure.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cqg {

constexpr size_t kMaxQueryBytes = 100000;
constexpr size_t kMaxTokens = 5000;
constexpr size_t kMaxNesting = 32;

// What is wrong with one query. Python sees it as cqg._core.QueryError.
struct QueryError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One distinct IRI or literal of a query.
struct Term {
  std::string text;  // the full IRI, or the literal's unescaped text
  bool is_iri = false;
  bool structural = false;  // it stands where a predicate, a function or a datatype does, so the key holds it
};

struct Token {
  // The first three are terms. A count follows LIMIT or OFFSET, and a set's name follows INCLUDE.
  enum Kind { kIri, kString, kNumber, kCount, kWord, kSymbol, kVariable, kBlank, kLanguage, kSetName, kEnd };
  Kind kind;
  std::string_view text;
  size_t offset = 0;  // in the query
  size_t term = 0;

  bool is_keyword(std::string_view upper) const;
  bool is_symbol(std::string_view symbol) const { return kind == kSymbol && text == symbol; }
};

// It points into the query's text, which must outlive it.
struct LexedQuery {
  std::string_view text;
  std::vector<Token> tokens;  // without the prologue
  std::vector<Term> terms;
  std::vector<std::pair<std::string_view, std::string>> prefixes;  // the latest declaration first

  // The tokens with each term's number in its place, and then the spellings of the structural terms.
  std::string key() const;
  // An IRI in full, under each prefix that covers it, and as its local name.
  std::vector<std::string> spellings(std::string_view iri) const;
  [[noreturn]] void fail(size_t offset, const std::string& problem) const;
};

LexedQuery lex(std::string_view query);

}  // namespace cqg
