// SPARQL 1.1 queries, with the forms of Virtuoso and Blazegraph. cqg/graph/syntax.py describes each record's fields.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lexer.h"

namespace cqg {

// One value of a syntax tree: a plain one, a list, or a record whose fields are its parts.
struct Syntax {
  // The records come first, in the order of RECORDS in syntax.py.
  enum Kind {
    kConstant, kPath, kTriple, kCall, kGroup, kOptional, kMinus, kUnion, kFilter, kBind, kValues, kSource, kColumn, kOrder,
    kSelect, kList, kNone, kFlag, kInteger, kText, kTermText
  };
  Kind kind = kNone;
  std::vector<size_t> parts;  // places in the tree
  int64_t number = 0;         // a flag, an integer, or the term whose text this is
  std::string text;
};

// Parts come before their whole, so the query is the last. A part may belong to several.
std::vector<Syntax> parse(const LexedQuery& query);

}  // namespace cqg
