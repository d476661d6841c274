// SPARQL's own functions and aggregates, with the fewest and the most arguments that each takes.
#pragma once

#include <cstddef>
#include <string_view>

namespace cqg {

struct Function {
  std::string_view name;
  size_t fewest, most;
  bool is_aggregate = false;
};

constexpr size_t kAny = ~size_t{0};
constexpr Function kFunctions[] = {
    {"COUNT", 1, 1, true}, {"SUM", 1, 1, true}, {"MIN", 1, 1, true}, {"MAX", 1, 1, true}, {"AVG", 1, 1, true},
    {"SAMPLE", 1, 1, true}, {"GROUP_CONCAT", 1, 1, true},
    {"STR", 1, 1}, {"LANG", 1, 1}, {"LANGMATCHES", 2, 2}, {"DATATYPE", 1, 1}, {"BOUND", 1, 1}, {"IRI", 1, 1}, {"URI", 1, 1},
    {"BNODE", 0, 1}, {"RAND", 0, 0}, {"ABS", 1, 1}, {"CEIL", 1, 1}, {"FLOOR", 1, 1}, {"ROUND", 1, 1}, {"CONCAT", 0, kAny},
    {"SUBSTR", 2, 3}, {"STRLEN", 1, 1}, {"REPLACE", 3, 4}, {"UCASE", 1, 1}, {"LCASE", 1, 1}, {"ENCODE_FOR_URI", 1, 1},
    {"CONTAINS", 2, 2}, {"STRSTARTS", 2, 2}, {"STRENDS", 2, 2}, {"STRBEFORE", 2, 2}, {"STRAFTER", 2, 2}, {"YEAR", 1, 1},
    {"MONTH", 1, 1}, {"DAY", 1, 1}, {"HOURS", 1, 1}, {"MINUTES", 1, 1}, {"SECONDS", 1, 1}, {"TIMEZONE", 1, 1}, {"TZ", 1, 1},
    {"NOW", 0, 0}, {"UUID", 0, 0}, {"STRUUID", 0, 0}, {"MD5", 1, 1}, {"SHA1", 1, 1}, {"SHA256", 1, 1}, {"SHA384", 1, 1},
    {"SHA512", 1, 1}, {"COALESCE", 0, kAny}, {"IF", 3, 3}, {"STRLANG", 2, 2}, {"STRDT", 2, 2}, {"SAMETERM", 2, 2},
    {"ISIRI", 1, 1}, {"ISURI", 1, 1}, {"ISBLANK", 1, 1}, {"ISLITERAL", 1, 1}, {"ISNUMERIC", 1, 1}, {"REGEX", 2, 3},
};

}  // namespace cqg
