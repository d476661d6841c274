// Recursive descent. The lexer's limit on brackets bounds the depth.
#include "parser.h"

#include <map>

#include "functions.h"
#include "syntax_writer.h"

namespace cqg {
namespace {

using std::string;
using std::string_view;

constexpr size_t kMaxOperators = 100;  // in one chain of arithmetic
constexpr Part kNone = SyntaxWriter::kNone;

class Parser {
 public:
  explicit Parser(const LexedQuery& query) : in_(query) {}

  std::vector<Syntax> run() {
    while (in_.accept("DEFINE")) in_.next(), in_.next();  // Virtuoso's pragmas
    if (in_.peek().kind == Token::kEnd) throw QueryError("the query is empty");
    query(true);
    in_.accept(";");
    if (in_.peek().kind != Token::kEnd) in_.expected("the end of the query");
    return std::move(out_.tree);
  }

 private:
  struct NamedSet {
    Part select;
    size_t tokens;
  };

  bool at(Token::Kind kind) const { return in_.peek().kind == kind; }
  bool at_iri() const { return at(Token::kIri) && in_.peek().text != "a"; }

  Part query(bool is_outer) {
    string_view form = "SELECT";
    Parts columns, elements;
    bool is_distinct = false;
    if (in_.accept("SELECT")) {
      is_distinct = in_.accept("DISTINCT") || in_.accept("REDUCED");
      if (!in_.accept("*")) do columns.push_back(column());
        while (in_.accept(",") || at(Token::kVariable) || at_call());
    } else if (in_.accept("ASK")) {
      form = "ASK";
    } else if (in_.accept("CONSTRUCT")) {
      form = "CONSTRUCT";
      if (in_.at("{")) group();
    } else if (in_.accept("DESCRIBE")) {
      form = "DESCRIBE";
      if (!in_.accept("*")) do variable_or_iri();
        while (at(Token::kVariable) || at_iri());
    } else {
      in_.expected("SELECT or ASK");
    }
    while (is_outer && in_.accept("FROM")) in_.accept("NAMED"), iri();
    while (is_outer && in_.accept("WITH")) named_set();
    if (in_.accept("WHERE") || form != "DESCRIBE" || in_.at("{")) elements = group_elements();

    Parts keys, having, order;
    if (in_.accept("GROUP")) {
      in_.expect("BY", "after GROUP");
      do keys.push_back(column());
      while (in_.accept(",") || at(Token::kVariable) || at_call());
    }
    if (in_.accept("HAVING")) do having.push_back(expression());
      while (at_call());
    if (in_.accept("ORDER")) {
      in_.expect("BY", "after ORDER");
      do order.push_back(sort_key());
      while (in_.accept(",") || at(Token::kVariable) || at_call() || in_.at("ASC") || in_.at("DESC"));
    }
    Part limit = kNone, offset = kNone;
    for (int clause = 0; clause < 2; ++clause) {
      if (limit == kNone && in_.accept("LIMIT")) limit = count();
      else if (offset == kNone && in_.accept("OFFSET")) offset = count();
    }
    if (in_.accept("VALUES")) elements.push_back(values());
    return out_.record(Syntax::kSelect, {out_.text(form), out_.list(columns), as_group(elements), out_.list(keys), out_.list(having),
                                         out_.list(order), limit, offset == kNone ? out_.integer(0) : offset,
                                         is_distinct ? SyntaxWriter::kTrue : SyntaxWriter::kFalse});
  }

  // Virtuoso needs neither the brackets nor the alias, and takes the alias inside an aggregate too.
  Part column() {
    if (!at(Token::kVariable) && !at_call()) in_.expected("a variable or an expression in brackets");
    const bool is_bracketed = in_.accept("(");
    inner_alias_ = kNone;
    const Part value = expression();
    const Part alias = in_.accept("AS") ? variable() : inner_alias_;
    if (is_bracketed) in_.expect(")", "after a selected expression");
    return out_.record(Syntax::kColumn, {value, is_bracketed && alias == kNone && in_.accept("AS") ? variable() : alias});
  }

  Part sort_key() {
    const bool is_descending = in_.accept("DESC");
    if ((is_descending || in_.accept("ASC")) && !in_.at("(")) in_.expected("'(' after ASC or DESC");
    if (!at(Token::kVariable) && !at_call()) in_.expected("a sort key");
    return out_.record(Syntax::kOrder, {primary(), is_descending ? SyntaxWriter::kTrue : SyntaxWriter::kFalse});
  }

  Part count() {
    const string digits(in_.peek().text);
    if (!at(Token::kCount) || digits.size() > 18 || digits.find_first_not_of("0123456789") != string::npos)
      in_.expected("a count after LIMIT or OFFSET");
    in_.next();
    return out_.integer(std::stoll(digits));
  }

  // Blazegraph's WITH { SELECT ... } AS %name.
  void named_set() {
    const size_t start = in_.position() + included_;
    const Part select = group();
    in_.expect("AS", "after the pattern of WITH");
    if (!at(Token::kSetName)) in_.expected("a name such as %items after WITH ... AS");
    const size_t tokens = in_.position() + included_ - start;
    sets_[in_.next().text] = {select, tokens};
  }

  Part included_set() {
    const auto found = sets_.find(in_.peek().text);
    if (found == sets_.end()) in_.expected("the name of an earlier WITH after INCLUDE");
    if ((included_ += found->second.tokens) > kMaxTokens)
      throw QueryError("the query has more than " + std::to_string(kMaxTokens) + " tokens with what it includes");
    in_.next();
    return found->second.select;
  }

  Part as_group(Parts elements) { return out_.record(Syntax::kGroup, {out_.list(std::move(elements))}); }
  Part group() { return as_group(group_elements()); }

  Parts group_elements() {
    in_.expect("{", "to open a pattern");
    Parts elements;
    if (in_.at("SELECT")) elements.push_back(query(false));
    else patterns(elements);
    in_.expect("}", "to close a pattern");
    return elements;
  }

  void patterns(Parts& elements) {
    size_t block = ++blocks_;
    for (bool may_have_triples = true; !in_.at("}") && !at(Token::kEnd);) {
      if (in_.accept("FILTER")) {
        if (!at_call()) in_.expected("a test in brackets after FILTER");
        elements.push_back(out_.record(Syntax::kFilter, {primary()}));
      } else if (const Part element = other_than_triples(); element != kNone) {
        elements.push_back(element);
        block = ++blocks_;
      } else {
        if (!may_have_triples) in_.expected("'.' or '}' after a triple");
        block_ = block;
        triples(elements);
        may_have_triples = in_.accept(".");
        continue;
      }
      in_.accept(".");
      may_have_triples = true;
    }
  }

  Part other_than_triples() {
    if (in_.at("{")) {
      Parts branches{group()};
      while (in_.accept("UNION")) branches.push_back(group());
      return branches.size() == 1 ? branches[0] : out_.record(Syntax::kUnion, {out_.list(branches)});
    }
    if (!at(Token::kWord)) return kNone;
    if (in_.accept("OPTIONAL")) return out_.record(Syntax::kOptional, {group()});
    if (in_.accept("MINUS")) return out_.record(Syntax::kMinus, {group()});
    if (in_.accept("VALUES")) return values();
    if (in_.accept("INCLUDE")) return included_set();
    for (const string_view keyword : {"GRAPH", "SERVICE"}) {
      if (!in_.accept(keyword)) continue;
      if (keyword == "SERVICE") in_.accept("SILENT");
      return out_.record(Syntax::kSource, {out_.text(keyword), variable_or_iri(), group()});
    }
    if (!in_.accept("BIND")) return kNone;
    in_.expect("(", "after BIND");
    const Part value = expression();
    in_.expect("AS", "in BIND");
    const Part name = variable();
    in_.expect(")", "to close BIND");
    return out_.record(Syntax::kBind, {value, name});
  }

  Part values() {
    Parts names, rows;
    const bool is_table = in_.accept("(");
    if (!is_table) names.push_back(variable());
    while (is_table && !in_.accept(")")) names.push_back(variable());
    in_.expect("{", "after the variables of VALUES");
    while (!in_.accept("}")) {
      Parts row;
      if (is_table) in_.expect("(", "to open a row of VALUES");
      while (row.size() < names.size()) row.push_back(in_.accept("UNDEF") ? kNone : constant("a value for each variable of VALUES"));
      if (is_table) in_.expect(")", "to close a row of VALUES");
      rows.push_back(out_.list(row));
    }
    return out_.record(Syntax::kValues, {out_.list(names), out_.list(rows)});
  }

  bool at_verb() const { return at(Token::kVariable) || at(Token::kIri) || in_.at("^") || in_.at("(") || in_.at("!"); }

  void triples(Parts& elements) {
    const bool may_stand_alone = (in_.at("[") && !in_.peek(1).is_symbol("]")) || (in_.at("(") && !in_.peek(1).is_symbol(")"));
    const Part subject = node(elements, "a triple's subject");
    if (!may_stand_alone || at_verb()) properties(subject, elements);
  }

  void properties(Part subject, Parts& elements) {
    for (bool has_more = true; has_more;) {
      const Part verb = at(Token::kVariable) ? variable() : path();
      do {
        const Part object = node(elements, "a triple's object");
        elements.push_back(out_.record(Syntax::kTriple, {subject, verb, object}));
      } while (in_.accept(","));
      has_more = false;
      while (in_.accept(";")) has_more = at_verb();
    }
  }

  Part node(Parts& elements, const char* role) {
    if (at(Token::kVariable)) return variable();
    if (at(Token::kBlank)) {
      if (block_of_label_.emplace(in_.peek().text, block_).first->second != block_)
        in_.fail("the blank node " + string(in_.peek().text) + " is used in two graph patterns");
      return out_.text(in_.next().text);
    }
    if (in_.accept("[")) {
      const Part name = out_.text("[" + std::to_string(in_.position()) + "]");
      if (!in_.at("]")) properties(name, elements);
      in_.expect("]", "to close a blank node");
      return name;
    }
    if (!in_.accept("(")) return constant(role);
    Parts items;
    while (!in_.accept(")")) items.push_back(node(elements, "an item or ')' in a collection"));
    return out_.call("COLLECTION", items);
  }

  template <typename Read, typename Join>
  Part chain(string_view symbol, Read read, Join join) {
    const Part first = read();
    if (!in_.at(symbol)) return first;
    Parts parts{first};
    while (in_.accept(symbol)) parts.push_back(read());
    return join(symbol, std::move(parts));
  }

  Part path() {
    const auto join = [&](string_view symbol, Parts steps) { return out_.path(symbol, std::move(steps)); };
    return chain("|", [&] { return chain("/", [&] { return step(); }, join); }, join);
  }

  Part step() {
    const bool is_inverse = in_.accept("^"), is_negated = in_.accept("!");
    Part step = kNone;
    if (in_.accept("(")) {
      step = is_negated && in_.at(")") ? out_.path("|", {}) : path();
      in_.expect(")", "to close a property path");
    } else {
      const bool is_backward = is_negated && in_.accept("^");
      if (!at(Token::kIri)) in_.expected("a predicate");
      step = out_.constant("iri", in_.next().term);
      if (is_backward) step = out_.path("^", {step});
    }
    if (is_negated) step = out_.path("!", {step});
    if (in_.at("*") || in_.at("+") || in_.at("?")) step = out_.path(in_.next().text, {step});
    return is_inverse ? out_.path("^", {step}) : step;
  }

  Part variable() {
    if (!at(Token::kVariable)) in_.expected("a variable");
    return out_.text("?" + string(in_.next().text.substr(1)));
  }

  Part iri() {
    if (!at_iri()) in_.expected("an IRI");
    return out_.constant("iri", in_.next().term);
  }

  Part variable_or_iri() { return at(Token::kVariable) ? variable() : iri(); }

  Part constant(const char* role) {
    if (at_iri()) return iri();
    if (at(Token::kNumber)) return out_.constant("number", in_.next().term);
    if (in_.at("TRUE") || in_.at("FALSE")) {
      const Part text = out_.text(in_.next().is_keyword("TRUE") ? "true" : "false"), empty = SyntaxWriter::kEmptyText;
      return out_.record(Syntax::kConstant, {out_.text("boolean"), text, empty, empty, out_.integer(-1)});
    }
    if (!at(Token::kString)) in_.expected(role);
    const size_t term = in_.next().term;
    if (at(Token::kLanguage) && in_.peek().text.size() > 1) return out_.constant("literal", term, out_.text(in_.next().text.substr(1)));
    if (!in_.accept("^^")) return out_.constant("literal", term);
    if (!at_iri()) in_.expected("a datatype after ^^");
    return out_.constant("literal", term, SyntaxWriter::kEmptyText, out_.term_text(in_.next().term));
  }

  Part expression() {
    const auto join = [&](string_view symbol, Parts parts) { return out_.call(symbol, std::move(parts)); };
    return chain("||", [&] { return chain("&&", [&] { return comparison(); }, join); }, join);
  }

  Part comparison() {
    const Part left = arithmetic(true);
    for (const string_view symbol : {"=", "!=", "<", ">", "<=", ">="})
      if (in_.accept(symbol)) return out_.call(symbol, {left, arithmetic(true)});
    const bool is_negated = in_.peek(1).is_keyword("IN") && in_.accept("NOT");
    if (!in_.accept("IN")) return left;
    const Part test = out_.call("IN", arguments({left}));
    return is_negated ? out_.call("!", {test}) : test;
  }

  Part arithmetic(bool is_sum) {
    const auto operand = [&] { return is_sum ? arithmetic(false) : unary(); };
    Part left = operand();
    for (size_t length = 0;; ++length) {
      const bool is_signed = is_sum && at(Token::kNumber) && (in_.peek().text[0] == '-' || in_.peek().text[0] == '+');
      if (!is_signed && !in_.at(is_sum ? "+" : "*") && !in_.at(is_sum ? "-" : "/")) return left;
      if (length == kMaxOperators) throw QueryError("an expression in the query is too long");
      const string_view symbol = is_signed ? "+" : in_.next().text;
      left = out_.call(symbol, {left, operand()});
    }
  }

  Part unary() {
    if (in_.accept("+")) return primary();
    if (!in_.at("!") && !in_.at("-")) return primary();
    const string_view symbol = in_.next().text;
    return out_.call(symbol, {primary()});
  }

  const Function* function() const {
    if (!at(Token::kWord)) return nullptr;
    const auto found = std::find_if(std::begin(kFunctions), std::end(kFunctions), [&](const Function& own) { return in_.at(own.name); });
    return found == std::end(kFunctions) ? nullptr : found;
  }

  bool at_call() const {
    return in_.at("(") || in_.at("NOT") || in_.at("EXISTS") || function() || (at_iri() && in_.peek(1).is_symbol("("));
  }

  Part primary() {
    if (at(Token::kVariable)) return variable();
    if (in_.accept("(")) {
      const Part inner = expression();
      in_.expect(")", "to close an expression");
      return inner;
    }
    if (in_.accept("NOT")) {
      in_.expect("EXISTS", "after NOT");
      return out_.call("!", {out_.call("EXISTS", {group()})});
    }
    if (in_.accept("EXISTS")) return out_.call("EXISTS", {group()});
    if (const Function* own = function()) return own->is_aggregate ? aggregate(*own) : built_in(*own);
    if (at(Token::kWord) && in_.peek(1).is_symbol("(")) in_.fail("SPARQL has no function " + string(in_.peek().text));
    const bool is_function = at_iri() && in_.peek(1).is_symbol("(");
    const Part value = constant("an expression");
    return is_function ? out_.call("FUNCTION", arguments({value})) : value;
  }

  Parts arguments(Parts found) {
    in_.expect("(", "to open a list of arguments");
    if (!in_.at(")")) do found.push_back(expression());
      while (in_.accept(","));
    in_.expect(")", "to close a list of arguments");
    return found;
  }

  Part built_in(const Function& function) {
    in_.next();
    const Parts own = arguments({});
    if (own.size() < function.fewest || own.size() > function.most)
      in_.fail(string(function.name) + " cannot take " + std::to_string(own.size()) + " arguments");
    return out_.call(function.name, own);
  }

  Part aggregate(const Function& function) {
    in_.next();
    in_.expect("(", "after an aggregate");
    const bool is_distinct = in_.accept("DISTINCT");
    Parts own;
    if (function.name != "COUNT" || !in_.accept("*")) own.push_back(expression());
    if (in_.accept("AS")) inner_alias_ = variable();
    if (function.name == "GROUP_CONCAT" && in_.accept(";")) {
      in_.expect("SEPARATOR", "in GROUP_CONCAT");
      in_.expect("=", "after SEPARATOR");
      own.push_back(constant("the separator of GROUP_CONCAT"));
    }
    in_.expect(")", "to close an aggregate");
    return out_.call(function.name, own, is_distinct);
  }

  Tokens in_;
  SyntaxWriter out_;
  Part inner_alias_ = kNone;
  size_t blocks_ = 0, block_ = 0;  // a blank node's label belongs to one run of triples
  std::map<string_view, size_t> block_of_label_;
  std::map<string_view, NamedSet> sets_;
  size_t included_ = 0;  // tokens
};

}  // namespace

std::vector<Syntax> parse(const LexedQuery& query) { return Parser(query).run(); }

}  // namespace cqg
