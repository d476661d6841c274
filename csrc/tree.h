// Turns a query graph into its canonical tree.
#pragma once

#include <string_view>
#include <vector>

namespace cqg {

struct Edge {
  int source;
  int target;
  bool weak;  // a cycle is broken here rather than elsewhere: a comparison, not a triple
};

// What one query says about each part of a graph. Only `values` may differ between queries of one shape.
struct Labels {
  std::vector<std::string_view> edges;
  std::vector<std::string_view> nodes;
  std::vector<std::string_view> values;  // for each node, the identity of its name or value; empty if it has none
};

// One node of the tree, with the edge that leads to it. A parent's row comes before its children's.
struct Row {
  int parent = -1;
  int edge = -1;
  bool inverted = false;  // the edge points from this node to the parent
  int node = 0;
  int same_as = -1;  // for the duplicate of a node, the original's row
  int slot = -1;     // equal values share a slot; slots are numbered by first row
};

class Graph {
 public:
  // Node 0 is the question node. same_as[n] >= 0 makes node n a duplicate of that node.
  Graph(std::vector<Edge> edges, std::vector<int> same_as);

  // Breadth first. Siblings are ordered by the labels of their subtrees, then by their values.
  // `by_values` tells whether other values could give another order.
  std::vector<Row> linearize(const Labels& labels, bool& by_values) const;

 private:
  std::vector<size_t> colours(const Labels& labels, bool with_values) const;
  std::vector<Row> spanning_tree(const Labels& labels) const;

  std::vector<Edge> edges_;
  std::vector<int> same_as_;
};

}  // namespace cqg
