// cqg._core. Its documentation is in cqg/_core.pyi.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "pack.h"
#include "parser.h"
#include "search.h"
#include "tree.h"

namespace py = pybind11;
using namespace cqg;
using std::shared_ptr;
using std::vector;

namespace {

using Floats = py::array_t<float, py::array::c_style | py::array::forcecast>;
using Ids = py::array_t<int64_t, py::array::c_style | py::array::forcecast>;

// The words of each token that the decoder can write unaided.
struct Spellings {
  vector<vector<py::str>> words;
};

std::string_view view(py::handle text) {
  Py_ssize_t size = 0;
  const char* data = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (data) return {data, static_cast<size_t>(size)};
  PyErr_Clear();
  throw QueryError("the query or a name is not valid Unicode text");
}

vector<std::string_view> views(const py::list& texts) {
  vector<std::string_view> result;
  result.reserve(texts.size());
  for (py::handle text : texts) result.push_back(view(text));
  return result;
}

py::array_t<int64_t> to_array(const vector<int64_t>& values, vector<size_t> shape) {
  return py::array_t<int64_t>(std::move(shape), values.data());
}

// An instance of a NamedTuple class, without the cost of its constructor. The caller sets every item.
py::tuple new_record(py::handle type, size_t size) {
  auto* own = reinterpret_cast<PyTypeObject*>(type.ptr());
  if (!PyType_Check(type.ptr()) || !PyType_IsSubtype(own, &PyTuple_Type)) throw py::type_error("a record's type must be a tuple's");
  PyObject* record = own->tp_alloc(own, size);
  if (!record) throw py::error_already_set();
#if PY_VERSION_HEX >= 0x030E0000
  reinterpret_cast<PyTupleObject*>(record)->ob_hash = -1;  // from 3.14 a tuple keeps its hash
#endif
  return py::reinterpret_steal<py::tuple>(record);
}

void set_item(const py::tuple& fresh, size_t at, py::object item) { PyTuple_SET_ITEM(fresh.ptr(), at, item.release().ptr()); }

// A literal's text, or an IRI's spellings.
py::object term_value(const LexedQuery& query, const Term& term) {
  if (!term.is_iri) return py::str(term.text);
  const vector<std::string> spellings = query.spellings(term.text);
  py::tuple own(spellings.size());
  for (size_t at = 0; at < spellings.size(); ++at) set_item(own, at, py::str(spellings[at]));
  return own;
}

py::tuple mask_query(const py::str& text) {
  const LexedQuery query = lex(view(text));
  py::list terms(query.terms.size());
  for (size_t at = 0; at < query.terms.size(); ++at)
    terms[at] = query.terms[at].structural ? py::none() : term_value(query, query.terms[at]);
  return py::make_tuple(py::bytes(query.key()), std::move(terms));
}

py::tuple parse_query(const py::str& text, const py::tuple& records) {
  if (records.size() != Syntax::kList) throw py::value_error("each kind of record needs its type");
  const std::string_view source = view(text);
  LexedQuery query;
  vector<Syntax> tree;
  {
    py::gil_scoped_release release;
    query = lex(source);
    tree = parse(query);
  }
  py::list terms;
  for (const Term& term : query.terms) terms.append(term_value(query, term));
  vector<py::object> made;
  made.reserve(tree.size());
  for (const Syntax& part : tree) {
    if (part.kind <= Syntax::kList) {
      py::tuple whole = part.kind == Syntax::kList ? py::tuple(part.parts.size()) : new_record(records[part.kind], part.parts.size());
      for (size_t at = 0; at < part.parts.size(); ++at) set_item(whole, at, made[part.parts[at]]);
      made.push_back(std::move(whole));
    } else if (part.kind == Syntax::kTermText) {
      const py::object term = terms[part.number];
      made.push_back(query.terms[part.number].is_iri ? py::object(term.cast<py::tuple>()[0]) : term);
    } else if (part.kind == Syntax::kText) {
      made.push_back(py::str(part.text));
    } else if (part.kind == Syntax::kInteger) {
      made.push_back(py::int_(part.number));
    } else {
      made.push_back(part.kind == Syntax::kFlag ? py::object(py::bool_(part.number)) : py::none());
    }
  }
  return py::make_tuple(made.back(), std::move(terms));
}

py::tuple linearize(const Graph& graph, const py::list& edges, const py::list& nodes, const py::list& values, py::handle row_type) {
  bool by_values = false;
  const vector<Row> rows = graph.linearize({views(edges), views(nodes), views(values)}, by_values);
  py::tuple shape(rows.size());
  py::list slot_nodes;
  for (size_t r = 0; r < rows.size(); ++r) {
    const Row& row = rows[r];
    const py::object fields[] = {py::int_(row.parent), r ? py::object(edges[row.edge]) : py::str("root"), py::bool_(row.inverted),
                                 nodes[row.node], py::int_(row.slot), py::int_(row.same_as)};
    py::tuple record = new_record(row_type, std::size(fields));
    for (size_t at = 0; at < std::size(fields); ++at) set_item(record, at, fields[at]);
    set_item(shape, r, std::move(record));
    if (row.slot == static_cast<int>(slot_nodes.size())) slot_nodes.append(row.node);
  }
  return py::make_tuple(std::move(shape), std::move(slot_nodes), by_values);
}

py::dict arrays(const Batch& batch) {
  const size_t trees = batch.trees.size();
  py::dict result;
  result["features"] = to_array(batch.features, {trees, batch.rows, batch.feature_count});
  result["names"] = to_array(batch.names, {trees, batch.rows, batch.name_count});
  result["parents"] = to_array(batch.parents, {trees, batch.rows});
  result["words"] = to_array(batch.words, {trees, batch.passages, batch.width, 3});
  result["tokens"] = to_array(batch.tokens, {trees, batch.sources()});
  return result;
}

void advance(BeamSearch& search, const Floats& words, const Floats& word_weights, const Floats& sources) {
  const size_t live = search.owners.size();
  if (static_cast<size_t>(words.size()) != live * search.batch().vocabulary ||
      static_cast<size_t>(word_weights.size()) != live || static_cast<size_t>(sources.size()) != live * search.batch().sources())
    throw std::invalid_argument("the decoder's output does not fit the live hypotheses");
  const Step step{words.data(), word_weights.data(), sources.data()};
  search.advance(step);  // with Python's lock: it is over sooner than a busy thread would hand that back
}

void advance_top(BeamSearch& search, const Ids& tokens, const Floats& probabilities) {
  if (tokens.ndim() != 2 || static_cast<size_t>(tokens.shape(0)) != search.owners.size() || tokens.size() != probabilities.size())
    throw std::invalid_argument("the decoder's output does not fit the live hypotheses");
  const TopStep step{tokens.data(), probabilities.data(), static_cast<size_t>(tokens.shape(1))};
  py::gil_scoped_release release;
  search.advance(step);
}

py::array_t<bool> allowed_words(const BeamSearch& search) {
  py::array_t<bool> allowed({search.batch().trees.size(), static_cast<size_t>(search.batch().vocabulary)});
  bool* cell = allowed.mutable_data();
  for (size_t tree = 0; tree < search.batch().trees.size(); ++tree)
    for (int word = 0; word < search.batch().vocabulary; ++word) *cell++ = search.allows_word(tree, word);
  return allowed;
}

py::tuple spell(const Finished& found, const Batch& batch, size_t tree, const Spellings& vocabulary) {
  py::list words;
  for (int token : found.tokens) {
    const size_t source = token - batch.vocabulary;
    if (token < batch.vocabulary)
      for (const py::str& word : vocabulary.words.at(token)) words.append(word);
    else if (source < batch.rows) words.append(batch.trees[tree]->slots[source]);
    else words.append(batch.word(tree, source).text);
  }
  return py::tuple(words);
}

py::list results(const BeamSearch& search, const Spellings& vocabulary) {
  py::list all;
  for (size_t tree = 0; tree < search.batch().trees.size(); ++tree) {
    py::list own;
    for (const Finished& found : search.results(tree))
      own.append(py::make_tuple(spell(found, search.batch(), tree, vocabulary), found.score));
    all.append(std::move(own));
  }
  return all;
}

using WordSets = vector<shared_ptr<WordSet>>;

BeamSearch make_search(shared_ptr<Batch> batch, const vector<std::pair<WordSets, WordSets>>& sets, SearchOptions options) {
  vector<Rules> rules;
  for (const auto& [required, allowed] : sets) rules.push_back({required, allowed});
  return BeamSearch(std::move(batch), rules, options);
}

}  // namespace

PYBIND11_MODULE(_core, module) {
  using namespace py::literals;
  py::register_exception<QueryError>(module, "QueryError", PyExc_ValueError);
  module.def("mask", &mask_query);
  module.def("parse", &parse_query);

  py::class_<Graph>(module, "Graph")
      .def(py::init([](const vector<std::tuple<int, int, bool>>& links, vector<int> same_as) {
        vector<Edge> edges;
        for (const auto& [source, target, weak] : links) edges.push_back({source, target, weak});
        return Graph(std::move(edges), std::move(same_as));
      }))
      .def("linearize", &linearize);

  py::class_<Word>(module, "Word").def(py::init<std::string, int, int>());
  py::class_<Features, shared_ptr<Features>>(module, "Features")
      .def(py::init<vector<int>, vector<int>, vector<Word>, vector<Word>>());
  py::class_<Tree, shared_ptr<Tree>>(module, "Tree")
      .def(py::init<vector<int>, vector<int>, vector<shared_ptr<Features>>, vector<vector<Word>>, bool>())
      .def("__len__", [](const Tree& tree) { return tree.rows.size(); })
      .def("group", [](const Tree& tree, size_t step) {
        return (tree.longest_passage() + step - 1) / step << 32 | tree.passages.size() << 16 | tree.rows.size();
      })
      .def_property_readonly("width", &Tree::longest_passage)
      .def_property_readonly("passages", [](const Tree& tree) {
        vector<vector<std::string>> texts;
        for (const auto& passage : tree.passages) {
          texts.emplace_back();
          for (const Word& word : passage) texts.back().push_back(word.text);
        }
        return texts;
      });
  py::class_<Batch, shared_ptr<Batch>>(module, "Batch")
      .def(py::init<vector<shared_ptr<Tree>>, int, size_t>(), "trees"_a, "vocabulary"_a, "width"_a = 0)
      .def("arrays", &arrays);

  py::class_<Spellings>(module, "Spellings").def(py::init<vector<vector<py::str>>>());
  py::class_<WordSet, shared_ptr<WordSet>>(module, "WordSet").def(py::init<vector<int>, vector<std::string>>());
  const SearchOptions defaults;
  py::class_<SearchOptions>(module, "SearchOptions")
      .def(py::init<size_t, size_t, float, float, float, float, bool>(), py::kw_only(), "beam"_a = defaults.beam,
           "max_length"_a = defaults.max_length, "margin"_a = defaults.margin,
           "min_probability"_a = defaults.min_probability, "coverage_bonus"_a = defaults.coverage_bonus,
           "length_penalty"_a = defaults.length_penalty, "require_slots"_a = defaults.require_slots);
  py::class_<BeamSearch>(module, "BeamSearch")
      .def(py::init(&make_search))
      .def("live", [](const BeamSearch& search) {
        const vector<size_t> shape{search.owners.size()};
        return py::make_tuple(to_array(search.owners, shape), to_array(search.origins, shape), to_array(search.tokens, shape));
      })
      .def("advance", &advance)
      .def("advance_top", &advance_top)
      .def("allowed_words", &allowed_words)
      .def("results", &results);
}
