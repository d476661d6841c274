// Packs trees into the padded arrays that the encoder takes, in training and in serving alike.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace cqg {

// Every vocabulary starts with these.
enum SpecialToken { kPadding, kUnknown, kStart, kEnd, kFirstWord };

// A word that the decoder may copy.
struct Word {
  std::string text;  // empty for one that may be read but not copied: a sub-question's placeholder
  int id;            // in the vocabulary, whose first ids are the words that the decoder can write unaided
  int tag;           // what part of a label it is
};

// What the model knows of one relation, wherever it stands.
struct Features {
  std::vector<int> ids;       // one for each embedding table
  std::vector<int> names;     // the words of its types and predicates
  std::vector<Word> words;    // its label, to be copied
  std::vector<Word> related;  // its types and inverse, to be copied unless the tree has these words already
};

// One input of the model. Its sources are its rows, then each passage's positions.
struct Tree {
  Tree(std::vector<int> parents, std::vector<int> slots, std::vector<std::shared_ptr<Features>> rows,
       std::vector<std::vector<Word>> passages, bool copy_labels);
  size_t longest_passage() const;

  std::vector<int> parents;
  std::vector<int> slots;
  std::vector<std::shared_ptr<Features>> rows;
  std::vector<std::vector<Word>> passages;  // sub-questions, or the rows' own words as one passage
  std::vector<int> word_rows;               // for the latter, the row of each word
};

struct Batch {
  // `width` pads the passages; at 0 the longest decides.
  Batch(std::vector<std::shared_ptr<Tree>> trees, int vocabulary, size_t width);
  size_t sources() const { return rows + passages * width; }
  const Word& word(size_t tree, size_t source) const;

  std::vector<std::shared_ptr<Tree>> trees;
  int vocabulary;  // token vocabulary + s writes the slot or word of source s
  size_t rows = 0, feature_count = 0, name_count = 0, passages = 1, width = 1;
  std::vector<int64_t> features;  // [trees, rows, feature_count]; the last one is the depth
  std::vector<int64_t> names;     // [trees, rows, name_count]
  std::vector<int64_t> parents;   // [trees, rows]; -1 for the root and for padding
  std::vector<int64_t> words;     // [trees, passages, width, 3]: id, tag, row
  std::vector<int64_t> tokens;    // [trees, sources]: the token that each source writes, or -1
};

}  // namespace cqg
