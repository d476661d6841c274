#include "tree.h"

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <tuple>

namespace cqg {
namespace {

// Not std::hash: a shape must be the same on every platform.
uint64_t mix(uint64_t seed, uint64_t value) {
  const uint64_t mixed = (seed ^ value) * 0x9E3779B97F4A7C15ull + 1;
  return mixed ^ (mixed >> 29);
}

uint64_t mix(uint64_t seed, std::string_view text) {
  for (unsigned char c : text) seed = mix(seed, uint64_t{c});
  return seed;
}

}  // namespace

Graph::Graph(std::vector<Edge> edges, std::vector<int> same_as) : edges_(std::move(edges)), same_as_(std::move(same_as)) {
  const int nodes = static_cast<int>(same_as_.size());
  const auto outside = [&](const Edge& e) { return std::min(e.source, e.target) < 0 || std::max(e.source, e.target) >= nodes; };
  if (nodes == 0 || std::any_of(edges_.begin(), edges_.end(), outside) ||
      *std::max_element(same_as_.begin(), same_as_.end()) >= nodes)
    throw std::invalid_argument("the graph refers to a node that it lacks");
}

// Colour refinement: nodes get the same colour only where their surroundings look the same.
std::vector<size_t> Graph::colours(const Labels& labels, bool with_values) const {
  std::vector<size_t> colour, edge_colour;
  for (size_t n = 0; n < same_as_.size(); ++n)
    colour.push_back(mix(mix(n == 0, labels.nodes[n]), with_values ? labels.values[n] : ""));
  for (std::string_view label : labels.edges) edge_colour.push_back(mix(0, label));
  for (size_t round = 0; round < colour.size(); ++round) {
    std::vector<size_t> next = colour;
    for (size_t e = 0; e < edges_.size(); ++e) {
      next[edges_[e].source] += mix(edge_colour[e], colour[edges_[e].target]);
      next[edges_[e].target] += mix(edge_colour[e] + 1, colour[edges_[e].source]);
    }
    colour = std::move(next);
  }
  return colour;
}

// Grows the tree from the root, an edge at a time. An edge that closes a cycle ends in a duplicate.
// Here same_as still holds nodes, not rows.
std::vector<Row> Graph::spanning_tree(const Labels& labels) const {
  const size_t nodes = same_as_.size();
  const bool cyclic = edges_.size() >= nodes;
  const auto by_label = cyclic ? colours(labels, false) : std::vector<size_t>(nodes);
  const auto by_value = cyclic ? colours(labels, true) : by_label;
  std::vector<Row> rows(1);
  rows.reserve(edges_.size() + 1);
  std::vector<int> row_of(nodes, -1), depth(nodes, 0);
  std::vector<bool> used(edges_.size());
  row_of[0] = 0;
  const auto rank = [&](const Row& row) {
    const int from = rows[row.parent].node;
    const bool closes = row_of[row.node] >= 0;
    return std::make_tuple(closes, edges_[row.edge].weak, closes ? -depth[from] : depth[from], labels.edges[row.edge],
                           row.inverted, by_label[from], by_label[row.node], by_value[from], by_value[row.node]);
  };
  while (rows.size() <= edges_.size()) {
    Row best;
    for (size_t e = 0; e < edges_.size() && (cyclic || best.edge < 0); ++e) {
      for (const bool inverted : {false, true}) {
        const int from = inverted ? edges_[e].target : edges_[e].source;
        if (used[e] || row_of[from] < 0) continue;
        const Row row{row_of[from], static_cast<int>(e), inverted, inverted ? edges_[e].source : edges_[e].target};
        if (best.edge < 0 || rank(row) < rank(best)) best = row;
      }
    }
    if (best.edge < 0) break;
    used[best.edge] = true;
    best.same_as = row_of[best.node] >= 0 ? best.node : same_as_[best.node];
    if (row_of[best.node] < 0) {
      row_of[best.node] = static_cast<int>(rows.size());
      depth[best.node] = depth[rows[best.parent].node] + 1;
    }
    rows.push_back(best);
  }
  if (std::count(row_of.begin(), row_of.end(), -1)) throw std::invalid_argument("the graph is not connected");
  for (Row& row : rows)
    if (row.same_as >= 0) row.same_as = row_of[row.same_as];
  return rows;
}

std::vector<Row> Graph::linearize(const Labels& labels, bool& by_values) const {
  if (labels.edges.size() != edges_.size() || labels.nodes.size() != same_as_.size() ||
      labels.values.size() != same_as_.size())
    throw std::invalid_argument("the labels do not fit the graph");
  const std::vector<Row> tree = spanning_tree(labels);
  by_values = edges_.size() >= same_as_.size();  // a cycle

  // Each subtree as two strings, of labels and of values, built from the leaves up. Only siblings are ever compared.
  std::vector<int> rivals(tree.size());  // 2 or more where a row's children have siblings, or lie within a row that has
  for (size_t r = 1; r < tree.size(); ++r) ++rivals[tree[r].parent];
  for (size_t r = 1; r < tree.size(); ++r) rivals[r] += rivals[tree[r].parent] > 1 ? 2 : 0;
  std::vector<std::pair<std::string, std::string>> keys(tree.size());
  std::vector<std::vector<int>> children(tree.size());
  for (int r = static_cast<int>(tree.size()) - 1; r >= 0; --r) {
    const Row& row = tree[r];
    std::sort(children[r].begin(), children[r].end(), [&](int a, int b) { return keys[a] < keys[b]; });
    for (size_t at = 1; at < children[r].size(); ++at) by_values |= keys[children[r][at - 1]].first == keys[children[r][at]].first;
    if (r == 0) break;
    children[row.parent].push_back(r);
    if (rivals[row.parent] < 2) continue;
    auto& [shape, values] = keys[r];
    shape.reserve(256), values.reserve(96);
    shape.append(labels.edges[row.edge]).append(row.inverted ? "\2" : "\3").append(labels.nodes[row.node]);
    values.append(labels.values[row.node]) += '\1';
    for (int up = row.same_as; up >= 0; up = tree[up].parent)
      shape.append("\4").append(up ? labels.edges[tree[up].edge] : "");
    for (int child : children[r]) {
      shape.append("\5").append(keys[child].first) += '\1';
      values += keys[child].second;
    }
  }

  std::vector<int> order{0}, position(tree.size());
  order.reserve(tree.size());
  for (size_t i = 0; i < order.size(); ++i) {
    position[order[i]] = static_cast<int>(i);
    order.insert(order.end(), children[order[i]].begin(), children[order[i]].end());
  }
  std::vector<Row> rows;
  std::vector<std::string_view> slots;
  rows.reserve(order.size()), slots.reserve(order.size());
  for (int r : order) {
    Row& row = rows.emplace_back(tree[r]);
    if (row.parent >= 0) row.parent = position[row.parent];
    if (row.same_as >= 0) row.same_as = position[row.same_as];
    const std::string_view value = labels.values[row.node];
    if (value.empty()) continue;
    row.slot = static_cast<int>(std::find(slots.begin(), slots.end(), value) - slots.begin());
    if (row.slot == static_cast<int>(slots.size())) slots.push_back(value);
  }
  return rows;
}

}  // namespace cqg
