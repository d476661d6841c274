#include "pack.h"

#include <algorithm>
#include <stdexcept>

namespace cqg {
namespace {

constexpr int kMaxDepth = 7;

template <typename Items, typename Test>
size_t first(const Items& items, Test test) {
  return std::find_if(items.begin(), items.end(), test) - items.begin();
}

}  // namespace

Tree::Tree(std::vector<int> parents_, std::vector<int> slots_, std::vector<std::shared_ptr<Features>> rows_,
           std::vector<std::vector<Word>> passages_, bool copy_labels)
    : parents(std::move(parents_)), slots(std::move(slots_)), rows(std::move(rows_)), passages(std::move(passages_)) {
  if (rows.empty() || parents.size() != rows.size() || slots.size() != rows.size())
    throw std::invalid_argument("a tree needs one parent and one slot for each row");
  for (size_t r = 0; r < rows.size(); ++r)
    if (!rows[r] || parents[r] >= static_cast<int>(r)) throw std::invalid_argument("a parent must come before its children");
  if (!copy_labels) return;
  std::vector<Word>& words = passages.emplace_back();
  words.reserve(32);
  for (size_t r = 0; r < rows.size(); ++r) {
    words.insert(words.end(), rows[r]->words.begin(), rows[r]->words.end());
    word_rows.resize(words.size(), static_cast<int>(r));
  }
  for (size_t r = 0; r < rows.size(); ++r) {
    for (const Word& word : rows[r]->related)
      if (first(words, [&](const Word& other) { return other.text == word.text; }) == words.size()) words.push_back(word);
    word_rows.resize(words.size(), static_cast<int>(r));
  }
}

size_t Tree::longest_passage() const {
  size_t longest = 0;
  for (const auto& passage : passages) longest = std::max(longest, passage.size());
  return longest;
}

Batch::Batch(std::vector<std::shared_ptr<Tree>> trees_, int vocabulary_, size_t width_)
    : trees(std::move(trees_)), vocabulary(vocabulary_), width(std::max<size_t>(width_, 1)) {
  for (const auto& tree : trees) {
    if (!tree) throw std::invalid_argument("a batch holds trees only");
    rows = std::max(rows, tree->rows.size());
    passages = std::max(passages, tree->passages.size());
    width = std::max(width, tree->longest_passage());
    for (const auto& row : tree->rows) {
      feature_count = std::max(feature_count, row->ids.size() + 1);
      name_count = std::max(name_count, row->names.size());
    }
  }
  features.resize(trees.size() * rows * feature_count);
  names.resize(trees.size() * rows * name_count);
  parents.resize(trees.size() * rows, -1);
  words.resize(trees.size() * passages * width * 3);
  tokens.resize(trees.size() * sources(), -1);

  for (size_t t = 0; t < trees.size(); ++t) {
    const Tree& tree = *trees[t];
    int64_t* token = tokens.data() + t * sources();
    const auto depth = [&](size_t r) -> int64_t& { return features[(t * rows + r + 1) * feature_count - 1]; };
    for (size_t r = 0; r < tree.rows.size(); ++r) {
      const size_t at = t * rows + r;
      std::copy(tree.rows[r]->ids.begin(), tree.rows[r]->ids.end(), features.begin() + at * feature_count);
      std::copy(tree.rows[r]->names.begin(), tree.rows[r]->names.end(), names.begin() + at * name_count);
      parents[at] = tree.parents[r];
      if (tree.parents[r] >= 0) depth(r) = std::min<int64_t>(depth(tree.parents[r]) + 1, kMaxDepth);
      if (tree.slots[r] >= 0) token[r] = vocabulary + first(tree.slots, [&](int slot) { return slot == tree.slots[r]; });
    }
    for (size_t p = 0; p < tree.passages.size(); ++p) {
      for (size_t w = 0; w < tree.passages[p].size(); ++w) {
        const Word& own = tree.passages[p][w];
        const size_t source = rows + p * width + w;
        int64_t* cell = &words[((t * passages + p) * width + w) * 3];
        cell[0] = own.id, cell[1] = own.tag, cell[2] = w < tree.word_rows.size() ? tree.word_rows[w] : 0;
        if (own.text.empty()) continue;
        // A word outside the decoder's vocabulary is known by its first source.
        token[source] = own.id >= kFirstWord && own.id < vocabulary ? own.id : vocabulary + static_cast<int64_t>(source);
        for (size_t other = rows; other < source && token[source] >= vocabulary; ++other)
          if (token[other] >= vocabulary && word(t, other).text == own.text) token[source] = token[other];
      }
    }
  }
}

const Word& Batch::word(size_t tree, size_t source) const {
  return trees[tree]->passages[(source - rows) / width][(source - rows) % width];
}

}  // namespace cqg
