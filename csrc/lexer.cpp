#include "lexer.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "prefixes.h"

namespace cqg {
namespace {

using std::string;
using std::string_view;

constexpr string_view kRdfType = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

constexpr auto kNameCharacters = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) table[c] = ((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c >= 128;
  return table;
}();
bool is_name(char c) { return kNameCharacters[static_cast<unsigned char>(c)]; }
bool starts_with(string_view text, string_view start) { return text.substr(0, start.size()) == start; }

bool is_one_of(const Token& token, std::initializer_list<string_view> symbols) {
  return token.kind == Token::kSymbol && std::find(symbols.begin(), symbols.end(), token.text) != symbols.end();
}

void append_utf8(string& out, unsigned long code) {
  const int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  constexpr unsigned lead[] = {0, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(lead[extra] | (code >> (6 * extra)));
  for (int i = extra - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

// The local name does not depend on the query's prefixes. DBpedia's may hold a slash: AC/DC.
string_view local_name(string_view iri) {
  constexpr string_view dbpedia = "http://dbpedia.org/resource/";
  const string_view stem = iri.substr(0, iri.empty() ? 0 : iri.size() - 1);
  if (starts_with(stem, dbpedia)) return iri.substr(dbpedia.size());
  size_t cut = stem.size();
  while (cut-- && stem[cut] != '/' && stem[cut] != '#') continue;
  return iri.substr((cut != string::npos ? cut : stem.rfind(':')) + 1);
}

// Calls `found` with each prefix under which a names table may list an IRI, and the rest of the IRI.
template <typename Found>
void for_each_prefix(const LexedQuery& query, string_view iri, Found found) {
  const auto covers = [&](string_view space) {
    return !space.empty() && space.size() < iri.size() && iri[space.size() - 1] == space.back() && starts_with(iri, space);
  };
  for (const auto& [name, space] : query.prefixes)
    if (covers(space)) found(name, iri.substr(space.size()));
  for (const auto& [name, space] : kWellKnownPrefixes)
    if (covers(space) && std::none_of(query.prefixes.begin(), query.prefixes.end(), [n = name](const auto& own) { return own.first == n; }))
      found(name, iri.substr(space.size()));
}

class Lexer {
 public:
  explicit Lexer(LexedQuery& query) : query_(query), text_(query.text), tokens_(query.tokens) {}

  void run() {
    tokens_.reserve(128);
    query_.terms.reserve(16);
    if (starts_with(text_, "\xEF\xBB\xBF")) at_ = 3;
    while (skip_blanks()) {
      if (tokens_.size() == kMaxTokens)
        throw QueryError("the query has more than " + std::to_string(kMaxTokens) + " tokens");
      read_token();
    }
    mark_structural_terms();
    tokens_.push_back({Token::kEnd, {}, text_.size()});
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

  void add(Token::Kind kind, size_t start) { tokens_.push_back({kind, since(start), start}); }
  bool follows(string_view keyword) const { return !tokens_.empty() && tokens_.back().is_keyword(keyword); }

  // In "(?a -1)" the sign subtracts.
  bool follows_operand() const {
    return !open_.empty() && open_.back() == '(' && (tokens_.back().kind == Token::kVariable || tokens_.back().is_symbol(")"));
  }

  void add_term(Token::Kind kind, size_t start, string value) {
    std::vector<Term>& terms = query_.terms;
    const bool is_iri = kind == Token::kIri;
    size_t index = 0;
    while (index < terms.size() && (terms[index].is_iri != is_iri || terms[index].text != value)) ++index;
    if (index == terms.size()) terms.push_back({std::move(value), is_iri, false});
    tokens_.push_back({kind, since(start), start, index});
  }

  void read_token() {
    const size_t start = at_;
    const char c = peek();
    string iri;
    if (c == '<' && read_iri(iri)) return add_term(Token::kIri, start, std::move(iri));
    if (c == '"' || c == '\'') return add_term(Token::kString, start, read_string());
    if (read_number()) {
      if (follows("LIMIT") || follows("OFFSET")) return add(Token::kCount, start);
      return add_term(Token::kNumber, start, string(since(start)));
    }
    if ((c == '?' || c == '$' || c == '%') && is_name(peek(1))) {
      ++at_;
      skip(is_name);
      return add(c == '%' ? Token::kSetName : Token::kVariable, start);
    }
    if (c == '@' || (c == '_' && peek(1) == ':')) {
      at_ += c == '@' ? 1 : 2;
      skip([c](char next) { return is_name(next) || next == '-' || (c == '_' && next == '.'); });
      while (text_[at_ - 1] == '.') --at_;
      return add(c == '@' ? Token::kLanguage : Token::kBlank, start);
    }
    return is_name(c) || c == ':' ? read_word() : read_symbol();
  }

  void read_symbol() {
    const size_t start = at_++;
    const char c = text_[start];
    if (peek() == '=' ? c == '<' || c == '>' || c == '!' : peek() == c && (c == '&' || c == '|' || c == '^')) ++at_;
    if (c == '{' || c == '(' || c == '[') open_ += c;
    if ((c == '}' || c == ')' || c == ']') && !open_.empty()) open_.pop_back();
    if (open_.size() > kMaxNesting)
      throw QueryError("the query is nested more than " + std::to_string(kMaxNesting) + " brackets deep");
    add(Token::kSymbol, start);
  }

  bool read_number() {
    size_t digits = (peek() == '+' || peek() == '-') && !follows_operand();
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
      query_.fail(at_, "a \\u escape lacks its hexadecimal digits");
    const unsigned long code = std::stoul(digits, nullptr, 16);
    if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) query_.fail(at_, "a \\u escape is not a character");
    append_utf8(out, code);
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
      if ((peek(1) | 32) != 'u') query_.fail(at_, "a backslash in an IRI");
      read_code_point(iri);
    }
    at_ = end + 1;
    if (!base_.empty() && iri.find(':') == string::npos)
      iri.insert(0, iri.empty() || iri[0] == '#' ? base_ : base_.substr(0, base_.find_last_of("/#") + 1));
    return true;
  }

  string read_string() {
    const string_view quote = text_.substr(at_, peek(1) == peek() && peek(2) == peek() ? 3 : 1);
    const size_t start = at_;
    string value;
    for (at_ += quote.size(); !starts_with(text_.substr(at_), quote);) {
      if (at_ == text_.size() || (quote.size() == 1 && peek() == '\n'))
        query_.fail(start, "a string lacks its closing quote");
      if (peek() != '\\') {
        value += text_[at_++];
      } else if ((peek(1) | 32) == 'u') {
        read_code_point(value);
      } else {
        const size_t escape = string_view("tbnrf\"'\\").find(peek(1));
        if (escape == string_view::npos) query_.fail(at_, "an unknown \\ escape in a string");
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
      iri = namespace_of(prefix, start);
      read_local_name(iri);
      return add_term(Token::kIri, start, std::move(iri));
    }
    skip(is_name);
    const Token word{Token::kWord, since(start), start};
    if (word.text == "a") add_term(Token::kIri, start, string(kRdfType));
    else if (tokens_.empty() && (word.is_keyword("PREFIX") || word.is_keyword("BASE"))) read_declaration(word);
    else if (word.is_keyword("OR")) tokens_.push_back({Token::kSymbol, "||", start});  // Virtuoso's spellings
    else if (word.is_keyword("AND")) tokens_.push_back({Token::kSymbol, "&&", start});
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
    const bool is_base = keyword.is_keyword("BASE");
    string_view prefix;
    string iri;
    if (!skip_blanks() || !(is_base || read_prefix(prefix)) || !skip_blanks() || peek() != '<' || !read_iri(iri) ||
        (!prefix.empty() && is_digit(prefix[0])))
      query_.fail(keyword.offset, "a malformed " + string(keyword.text) + " declaration");
    if (query_.prefixes.size() == kMaxTokens) throw QueryError("the query has too many PREFIX declarations");
    if (is_base) base_ = std::move(iri);
    else query_.prefixes.emplace(query_.prefixes.begin(), prefix, std::move(iri));
  }

  string_view namespace_of(string_view prefix, size_t offset) const {
    for (const auto& [name, iri] : query_.prefixes)
      if (name == prefix) return iri;
    for (const auto& [name, iri] : kWellKnownPrefixes)
      if (name == prefix) return iri;
    // Where the data lies goes unsaid, and an endpoint has its own prefixes for its sources.
    if (follows("SERVICE") || follows("FROM") || follows("GRAPH")) return "urn:source:";
    query_.fail(offset, "the prefix '" + string(prefix) + ":' is not declared");
  }

  // Only speed depends on this guess: the reader notices any other term that shapes a graph.
  void mark_structural_terms() {
    const Token edge{Token::kSymbol, "}"};
    bool in_values = false;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const Token &token = tokens_[i], &before = i ? tokens_[i - 1] : edge;
      const Token& after = i + 1 < tokens_.size() ? tokens_[i + 1] : edge;
      in_values = token.is_keyword("VALUES") || (in_values && !token.is_symbol("}"));
      if (token.kind != Token::kIri) continue;
      const bool ends_triple = is_one_of(after, {".", ";", ",", "}", "]", "{"}) ||
                               (after.kind == Token::kWord && !after.is_keyword("TRUE") && !after.is_keyword("FALSE"));
      const bool starts_triple_or_operand = is_one_of(before, {"{", ".", "}", ")", ",", "=", "!="}) && !after.is_symbol("(");
      query_.terms[token.term].structural |= before.is_symbol("^^") || !(in_values || ends_triple || starts_triple_or_operand);
    }
  }

  LexedQuery& query_;
  string_view text_;
  std::vector<Token>& tokens_;
  size_t at_ = 0;
  string open_;  // the brackets that are not yet closed
  string base_;
};

}  // namespace

bool Token::is_keyword(string_view upper) const {
  return kind == kWord && std::equal(upper.begin(), upper.end(), text.begin(), text.end(),
                                     [](char a, char b) { return a == (b >= 'a' && b <= 'z' ? b - 32 : b); });
}

string LexedQuery::key() const {
  string key;
  key.reserve(4 * text.size());
  for (const Token& token : tokens) {
    // The mark keeps "a" apart from rdf:type, and a signed number from a plain one: they are valid in other places.
    if (token.kind == Token::kIri) key.append(token.text == "a" ? "\1" : "\2") += std::to_string(token.term);
    else if (token.kind == Token::kString) key.append("\3") += std::to_string(token.term);
    else if (token.kind == Token::kNumber) key.append(token.text[0] == '-' || token.text[0] == '+' ? "\4" : "\5") += std::to_string(token.term);
    else key += token.text;
    key += ' ';
  }
  for (const Term& term : terms) {
    key += '\0';
    if (!term.structural) continue;
    key += term.text;
    for_each_prefix(*this, term.text, [&](string_view name, string_view rest) { ((key += ' ').append(name) += ':') += rest; });
  }
  return key;
}

std::vector<string> LexedQuery::spellings(string_view iri) const {
  std::vector<string> found;
  found.reserve(4);
  found.emplace_back(iri);
  for_each_prefix(*this, iri, [&](string_view name, string_view rest) { (found.emplace_back(name) += ':') += rest; });
  found.emplace_back(local_name(iri));
  return found;
}

void LexedQuery::fail(size_t offset, const string& problem) const {
  const string_view before = text.substr(0, offset), line = before.substr(before.rfind('\n') + 1);
  const auto column = 1 + std::count_if(line.begin(), line.end(), [](char c) { return (c & 0xC0) != 0x80; });
  throw QueryError("not valid SPARQL: " + problem + " (line " + std::to_string(1 + std::count(before.begin(), before.end(), '\n')) +
                   ", column " + std::to_string(column) + ")");
}

LexedQuery lex(string_view text) {
  if (text.size() > kMaxQueryBytes) throw QueryError("the query is longer than " + std::to_string(kMaxQueryBytes) + " bytes");
  LexedQuery query{text, {}, {}, {}};
  if (const size_t at = text.find('\0'); at != string_view::npos) query.fail(at, "a NUL character");
  Lexer(query).run();
  return query;
}

}  // namespace cqg
