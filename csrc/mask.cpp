#include "mask.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace cqg {
namespace {

using std::string;
using std::string_view;

// Public endpoints declare these for their users, so queries arrive without them.
constexpr std::pair<string_view, string_view> kWellKnownPrefixes[] = {
    {"ns", "http://rdf.freebase.com/ns/"},
    {"fb", "http://rdf.freebase.com/ns/"},
    {"xsd", "http://www.w3.org/2001/XMLSchema#"},
    {"rdf", "http://www.w3.org/1999/02/22-rdf-syntax-ns#"},
    {"rdfs", "http://www.w3.org/2000/01/rdf-schema#"},
    {"owl", "http://www.w3.org/2002/07/owl#"},
    {"skos", "http://www.w3.org/2004/02/skos/core#"},
    {"foaf", "http://xmlns.com/foaf/0.1/"},
    {"schema", "http://schema.org/"},
    {"dc", "http://purl.org/dc/elements/1.1/"},
    {"dct", "http://purl.org/dc/terms/"},
    {"dcterms", "http://purl.org/dc/terms/"},
    {"dbr", "http://dbpedia.org/resource/"},
    {"res", "http://dbpedia.org/resource/"},
    {"dbc", "http://dbpedia.org/resource/Category:"},
    {"dbo", "http://dbpedia.org/ontology/"},
    {"dbp", "http://dbpedia.org/property/"},
    {"yago", "http://dbpedia.org/class/yago/"},
    {"wd", "http://www.wikidata.org/entity/"},
    {"wdt", "http://www.wikidata.org/prop/direct/"},
    {"p", "http://www.wikidata.org/prop/"},
    {"ps", "http://www.wikidata.org/prop/statement/"},
    {"pq", "http://www.wikidata.org/prop/qualifier/"},
    {"wikibase", "http://wikiba.se/ontology#"},
    {"bd", "http://www.bigdata.com/rdf#"},
};

enum class Kind { kIri, kString, kNumber, kWord, kSymbol, kOther };

struct Token {
  Kind kind;
  string_view text;
  size_t term = 0;
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr auto kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) table[c] = ((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c >= 128;
  return table;
}();
bool is_name(char c) { return kNameCharacters[static_cast<unsigned char>(c)]; }
bool starts_with(string_view text, string_view start) { return text.substr(0, start.size()) == start; }

bool is_keyword(const Token& token, string_view lower) {
  return token.kind == Kind::kWord && std::equal(lower.begin(), lower.end(), token.text.begin(), token.text.end(),
                                                 [](char a, char b) { return a == (b | 32); });
}

bool is_symbol(const Token& token, std::initializer_list<string_view> symbols) {
  return token.kind == Kind::kSymbol && std::find(symbols.begin(), symbols.end(), token.text) != symbols.end();
}

void append_utf8(string& out, unsigned long code) {
  if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
    throw QueryError("not valid SPARQL: a \\u escape is not a character");
  const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(lead[extra] | (code >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

class Masker {
 public:
  explicit Masker(string_view query) : text_(query) {
    tokens_.reserve(128);
    terms_.reserve(16);
  }

  MaskedQuery run() {
    if (starts_with(text_, "\xEF\xBB\xBF")) at_ = 3;
    while (skip_blanks()) {
      if (tokens_.size() == kMaxTokens)
        throw QueryError("the query has more than " + std::to_string(kMaxTokens) + " tokens");
      read_token();
    }
    mark_structural_terms();
    for (Term& term : terms_) {
      if (!term.is_iri) continue;
      term.local_start = local_start(term.text);
      if (!term.structural)
        spell(term.text, [&](string_view name, string_view rest) { (term.prefixed.emplace_back(name) += ':') += rest; });
    }
    return {key(), std::move(terms_)};
  }

 private:
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  string_view since(size_t start) const { return text_.substr(start, at_ - start); }

  template <typename Test>
  void skip(Test test) {
    size_t at = at_;  // a local stays in a register
    while (at < text_.size() && test(text_[at])) ++at;
    at_ = at;
  }

  bool skip_blanks() {
    for (;;) {
      skip([](char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; });
      if (peek() == '\xC2' && peek(1) == '\xA0') at_ += 2;  // the no-break space of text pasted from a page
      else if (peek() == '#') skip([](char c) { return c != '\n' && c != '\r'; });
      else return at_ < text_.size();
    }
  }

  void add_term(Kind kind, string_view written, string value) {
    const bool is_iri = kind == Kind::kIri;
    size_t index = 0;
    while (index < terms_.size() && (terms_[index].is_iri != is_iri || terms_[index].text != value)) ++index;
    if (index == terms_.size()) terms_.push_back({std::move(value), is_iri, false, {}, 0});
    tokens_.push_back({kind, written, index});
  }

  void read_token() {
    const size_t start = at_;
    const char c = peek();
    string value;
    if (c == '<' && read_iri(value)) return add_term(Kind::kIri, since(start), std::move(value));
    if (c == '"' || c == '\'') return add_term(Kind::kString, {}, read_string());
    if (read_number()) return add_term(Kind::kNumber, since(start), string(since(start)));
    if ((c == '?' || c == '$') && is_name(peek(1))) {
      ++at_;
      skip(is_name);
    } else if (c == '@' || (c == '_' && peek(1) == ':')) {
      at_ += c == '@' ? 1 : 2;
      skip([](char next) { return is_name(next) || next == '-'; });
    } else {
      return is_name(c) || c == ':' ? read_word() : read_symbol();
    }
    tokens_.push_back({Kind::kOther, since(start)});
  }

  void read_symbol() {
    const size_t start = at_++;
    const char c = text_[start];
    if (peek() == '=' ? c == '<' || c == '>' || c == '!' : peek() == c && (c == '&' || c == '|' || c == '^')) ++at_;
    nesting_ += (c == '{' || c == '(' || c == '[') - (c == '}' || c == ')' || c == ']');
    if (nesting_ > kMaxNesting)
      throw QueryError("the query is nested more than " + std::to_string(kMaxNesting) + " brackets deep");
    tokens_.push_back({Kind::kSymbol, since(start)});
  }

  bool read_number() {
    size_t digits = peek() == '+' || peek() == '-';
    if (!is_digit(peek(digits)) && !(peek(digits) == '.' && is_digit(peek(digits + 1)))) return false;
    at_ += digits;
    skip(is_digit);
    if (peek() == '.' && is_digit(peek(1))) ++at_, skip(is_digit);
    digits = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if ((peek() | 32) == 'e' && is_digit(peek(digits))) at_ += digits, skip(is_digit);
    return true;
  }

  void read_code_point(string& out) {
    const size_t length = peek(1) == 'u' ? 4 : 8;
    const string digits(text_.substr(at_ + 2, length));
    if (std::strspn(digits.c_str(), "0123456789abcdefABCDEF") != length)
      throw QueryError("not valid SPARQL: a \\u escape lacks its hexadecimal digits");
    append_utf8(out, std::stoul(digits, nullptr, 16));
    at_ += 2 + length;
  }

  // False where '<' is the comparison.
  bool read_iri(string& iri) {
    const size_t start = at_++;
    skip([](char c) {
      return static_cast<unsigned char>(c) > ' ' && c != '>' && c != '<' && c != '"' && c != '{' && c != '}' && c != '|';
    });
    const size_t end = at_;
    if (peek() != '>') return at_ = start, false;
    for (at_ = start + 1; at_ < end;) {
      const size_t plain = at_;
      skip([](char c) { return c != '\\' && c != '>'; });
      iri += since(plain);
      if (at_ == end) break;
      if ((peek(1) | 32) != 'u') throw QueryError("not valid SPARQL: a backslash in an IRI");
      read_code_point(iri);
    }
    at_ = end + 1;
    if (!base_.empty() && iri.find(':') == string::npos)
      iri.insert(0, iri.empty() || iri[0] == '#' ? base_ : base_.substr(0, base_.find_last_of("/#") + 1));
    return true;
  }

  string read_string() {
    const string_view quote = text_.substr(at_, peek(1) == peek() && peek(2) == peek() ? 3 : 1);
    string value;
    for (at_ += quote.size(); !starts_with(text_.substr(at_), quote);) {
      if (at_ == text_.size() || (quote.size() == 1 && peek() == '\n'))
        throw QueryError("not valid SPARQL: a string lacks its closing quote");
      if (peek() != '\\') {
        value += text_[at_++];
      } else if ((peek(1) | 32) == 'u') {
        read_code_point(value);
      } else {
        const size_t escape = string_view("tbnrf\"'\\").find(peek(1));
        if (escape == string_view::npos) throw QueryError("not valid SPARQL: an unknown \\ escape in a string");
        value += "\t\b\n\r\f\"'\\"[escape];
        at_ += 2;
      }
    }
    at_ += quote.size();
    return value;
  }

  // Reads "prefix:" if it is there.
  bool read_prefix(string_view& prefix) {
    const size_t start = at_;
    skip([](char c) { return is_name(c) || c == '-' || c == '.'; });
    prefix = since(start);
    if (peek() != ':' || (!prefix.empty() && prefix.back() == '.')) return at_ = start, false;
    return ++at_, true;
  }

  void read_word() {
    const size_t start = at_;
    string_view prefix;
    if (read_prefix(prefix)) {
      string iri;
      iri.reserve(96);
      iri = namespace_of(prefix);
      read_local_name(iri);
      return add_term(Kind::kIri, since(start), std::move(iri));
    }
    skip(is_name);
    const Token word{Kind::kWord, since(start)};
    if (tokens_.empty() && (is_keyword(word, "prefix") || is_keyword(word, "base"))) read_declaration(word);
    else if (is_keyword(word, "or")) tokens_.push_back({Kind::kSymbol, "||"});  // Virtuoso's spellings
    else if (is_keyword(word, "and")) tokens_.push_back({Kind::kSymbol, "&&"});
    else tokens_.push_back(word);
  }

  void read_local_name(string& iri) {
    for (;;) {
      const size_t start = at_;
      skip([](char c) { return is_name(c) || c == '-' || c == '.' || c == ':' || c == '%'; });
      const bool escaped = peek() == '\\' && peek(1) && std::strchr("_~.-!$&'()*+,;=/?#@%", peek(1));
      while (!escaped && at_ > start && text_[at_ - 1] == '.') --at_;  // that dot ends the triple
      iri += since(start);
      if (!escaped) return;
      iri += peek(1);
      at_ += 2;
    }
  }

  void read_declaration(const Token& keyword) {
    const bool is_base = is_keyword(keyword, "base");
    string_view prefix;
    string iri;
    if (!skip_blanks() || !(is_base || read_prefix(prefix)) || !skip_blanks() || peek() != '<' || !read_iri(iri))
      throw QueryError("not valid SPARQL: a malformed " + string(keyword.text) + " declaration");
    if (prefixes_.size() == kMaxTokens) throw QueryError("the query has too many PREFIX declarations");
    if (is_base) base_ = std::move(iri);
    else prefixes_.emplace(prefixes_.begin(), prefix, std::move(iri));
  }

  string_view namespace_of(string_view prefix) const {
    for (const auto& [name, iri] : prefixes_)
      if (name == prefix) return iri;
    for (const auto& [name, iri] : kWellKnownPrefixes)
      if (name == prefix) return iri;
    throw QueryError("not valid SPARQL: the prefix '" + string(prefix) + ":' is not declared");
  }

  // Calls `found` with each prefix under which a names table may list an IRI, and the rest of the IRI.
  template <typename Found>
  void spell(string_view iri, Found found) const {
    const auto covers = [&](string_view space) {
      return !space.empty() && space.size() < iri.size() && iri[space.size() - 1] == space.back() && starts_with(iri, space);
    };
    for (const auto& [name, space] : prefixes_)
      if (covers(space)) found(name, iri.substr(space.size()));
    for (const auto& [name, space] : kWellKnownPrefixes)
      if (covers(space) && std::none_of(prefixes_.begin(), prefixes_.end(), [n = name](const auto& own) { return own.first == n; }))
        found(name, iri.substr(space.size()));
  }

  // The local name does not depend on the query's prefixes. DBpedia's may hold a slash: AC/DC.
  static size_t local_start(string_view iri) {
    constexpr string_view dbpedia = "http://dbpedia.org/resource/";
    const string_view stem = iri.substr(0, iri.empty() ? 0 : iri.size() - 1);
    size_t cut = stem.size();
    while (cut-- && stem[cut] != '/' && stem[cut] != '#') continue;
    return starts_with(stem, dbpedia) ? dbpedia.size() : (cut != string::npos ? cut : stem.rfind(':')) + 1;
  }

  // A term wrongly taken for structural only costs a parse, so this errs that way.
  void mark_structural_terms() {
    const Token edge{Kind::kSymbol, "}"};
    const bool has_regex =
        std::any_of(tokens_.begin(), tokens_.end(), [](const Token& token) { return is_keyword(token, "regex"); });
    bool in_values = false;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const Token &token = tokens_[i], &before = i ? tokens_[i - 1] : edge;
      const Token& after = i + 1 < tokens_.size() ? tokens_[i + 1] : edge;
      in_values = is_keyword(token, "values") || (in_values && !is_symbol(token, {"}"}));
      if (token.kind > Kind::kNumber) continue;
      Term& term = terms_[token.term];
      if (token.kind != Kind::kIri) {
        term.structural |= has_regex || term.text == "0" || is_keyword(before, "limit") || is_keyword(before, "offset");
        continue;
      }
      const bool ends_triple = is_symbol(after, {".", ";", ",", "}", "]", "{"}) ||
                               (after.kind == Kind::kWord && !is_keyword(after, "true") && !is_keyword(after, "false"));
      const bool starts_triple_or_operand = is_symbol(before, {"{", ".", "}", ")", ",", "=", "!="}) && !is_symbol(after, {"("});
      term.structural |= is_symbol(before, {"^^"}) || is_keyword(before, "service") ||
                         !(in_values || ends_triple || starts_triple_or_operand);
    }
  }

  string key() const {
    string key;
    key.reserve(4 * text_.size());
    for (const Token& token : tokens_) {
      if (token.kind == Kind::kIri) (key += '<').append(std::to_string(token.term)) += '>';
      else if (token.kind == Kind::kString) key.append("\"").append(std::to_string(token.term)) += '"';
      else if (token.kind == Kind::kNumber) key.append(token.text[0] == '-' || token.text[0] == '+' ? "+" : "") += std::to_string(token.term);
      else if (token.kind == Kind::kOther && token.text[0] == '$') key.append("?") += token.text.substr(1);
      else key += token.text;
      key += ' ';
    }
    for (const Term& term : terms_) {
      key += '\0';
      if (!term.structural) continue;
      key.append("=") += term.text;
      if (!term.is_iri) continue;
      spell(term.text, [&](string_view name, string_view rest) { ((key += ' ').append(name) += ':') += rest; });
      key.append(" ") += string_view(term.text).substr(term.local_start);
    }
    return key;
  }

  string_view text_;
  size_t at_ = 0;
  int nesting_ = 0;
  string base_;
  std::vector<std::pair<string_view, string>> prefixes_;  // the latest declaration first
  std::vector<Token> tokens_;
  std::vector<Term> terms_;
};

}  // namespace

MaskedQuery mask(std::string_view query) {
  if (query.size() > kMaxQueryBytes)
    throw QueryError("the query is longer than " + std::to_string(kMaxQueryBytes) + " bytes");
  if (query.find('\0') != std::string_view::npos) throw QueryError("not valid SPARQL: it holds a NUL character");
  return Masker(query).run();
}

}  // namespace cqg
