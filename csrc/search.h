// Beam search over a batch of trees. The caller runs the decoder; this class decides what it runs on.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "pack.h"

namespace cqg {

struct SearchOptions {
  size_t beam = 4;                // hypotheses for each tree; one that ends gives up its place
  size_t max_length = 48;         // tokens, with the end
  float margin = 1e9f;            // a candidate this far below the step's best is dropped
  float min_probability = 1e-4f;  // no token less likely than this is written, whatever the rules still ask for
  float coverage_bonus = 0;       // added, for ranking, for each slot and requirement that is met
  float length_penalty = 1;       // a finished hypothesis scores its log probability over length to this power
  bool require_slots = true;      // no hypothesis ends before it has written every slot
};

struct WordSet {
  std::vector<int> ids;            // of the words that the decoder can write unaided
  std::vector<std::string> texts;  // of those that it can only copy
};

// What one tree's question must and may say.
struct Rules {
  std::vector<std::shared_ptr<WordSet>> required;  // one word of each; a set listed twice needs two
  std::vector<std::shared_ptr<WordSet>> allowed;   // beside what can be copied; without any sets, every word is
};

struct Finished {
  std::vector<int> tokens;
  float score;
};

// The decoder's output for each live hypothesis.
struct Step {
  const float* words;         // [hypotheses, vocabulary], each row summing to 1
  const float* word_weights;  // [hypotheses]: the share of probability that `words` divides
  const float* sources;       // [hypotheses, sources]: the rest of it
};

// The same, cut down on the device to each hypothesis's likeliest tokens.
struct TopStep {
  const int64_t* tokens;       // [hypotheses, count]
  const float* probabilities;  // [hypotheses, count]
  size_t count;
};

// Tracks what a hypothesis has said, as one bit for each slot and each requirement.
class Coverage {
 public:
  Coverage(const Batch& batch, size_t tree, const Rules& rules, bool require_slots);
  bool allows(int token, uint64_t said) const;
  uint64_t after(int token, uint64_t said) const;

 private:
  std::vector<bool> allowed_;
  std::vector<std::pair<int, uint64_t>> meets_;        // tokens with their bits, sorted
  std::vector<std::pair<uint64_t, uint64_t>> repeats_;  // a bit that counts only once the other is set
  uint64_t slots_ = 0, needed_ = 0;
};

class BeamSearch {
 public:
  BeamSearch(std::shared_ptr<Batch> batch, const std::vector<Rules>& rules, SearchOptions options);

  template <typename Output>
  void advance(const Output& step);
  bool allows_word(size_t tree, int word) const { return coverage_[tree].allows(word, ~uint64_t{0}); }
  std::vector<Finished> results(size_t tree) const;  // best first

  const Batch& batch() const { return *batch_; }
  // For each live hypothesis: its tree, its row in the step before, and its last token.
  std::vector<int64_t> owners, origins, tokens;

 private:
  struct Hypothesis {
    int previous;  // in history_, or -1
    int token;
    float log_probability;
    uint64_t said;
  };
  struct Candidate {
    float rank;
    int row;
    Hypothesis hypothesis;
  };

  void propose(size_t row, const Step& step);
  void propose(size_t row, const TopStep& step);
  void consider(size_t row, int token, float probability);
  bool repeats(int hypothesis, int token) const;
  void select(size_t tree);

  std::shared_ptr<Batch> batch_;
  SearchOptions options_;
  size_t length_ = 0;
  std::vector<Coverage> coverage_;
  std::vector<Hypothesis> history_;
  std::vector<int> live_, next_live_;                         // in history_
  std::vector<int64_t> next_owners_, next_origins_;
  std::vector<std::vector<std::pair<float, int>>> finished_;  // for each tree: score, place in history_
  std::vector<Candidate> candidates_;
  std::vector<float> copied_;  // by token; all zero between rows
};

}  // namespace cqg
