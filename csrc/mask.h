// Separates a query's structure from its names and values, so that one parse serves every query of that structure.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cqg {

constexpr size_t kMaxQueryBytes = 100000;
constexpr size_t kMaxTokens = 5000;
constexpr int kMaxNesting = 32;

// What is wrong with one query. Python sees it as cqg._core.QueryError.
struct QueryError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One distinct IRI or literal of a query.
struct Term {
  std::string text;                   // the full IRI, or the literal's unescaped text
  bool is_iri = false;
  bool structural = false;            // its value shapes the graph: a predicate, a datatype, a LIMIT
  std::vector<std::string> prefixed;  // an IRI that is not structural, under each prefix that covers it
  size_t local_start = 0;             // where an IRI's local name starts
};

struct MaskedQuery {
  // The tokens, with term i written as <i>, "i" or i. Then for each term a NUL and, if it is structural,
  // '=' and a literal's text or an IRI's spellings, separated by spaces.
  std::string key;
  std::vector<Term> terms;
};

MaskedQuery mask(std::string_view query);

}  // namespace cqg
