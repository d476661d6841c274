#include "search.h"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <stdexcept>

namespace cqg {

Coverage::Coverage(const Batch& batch, size_t tree, const Rules& rules, bool require_slots)
    : allowed_(batch.vocabulary + batch.sources(), rules.allowed.empty()) {
  const int64_t* written = batch.tokens.data() + tree * batch.sources();
  const auto checked = [&](int id) {
    if (id < 0 || id >= batch.vocabulary) throw std::invalid_argument("a rule names a word outside the vocabulary");
    return id;
  };
  for (const auto& set : rules.allowed)
    for (int id : set->ids) allowed_[checked(id)] = true;
  for (size_t s = 0; s < batch.sources(); ++s)
    if (written[s] >= 0) allowed_[written[s]] = true;
  allowed_[kPadding] = allowed_[kUnknown] = allowed_[kStart] = false;

  if (rules.required.size() + batch.rows > 64) throw std::invalid_argument("a tree has more than 64 rows and requirements");
  for (size_t r = 0; r < batch.rows; ++r) {
    if (written[r] != batch.vocabulary + static_cast<int64_t>(r)) continue;
    slots_ |= uint64_t{1} << r;
    meets_.emplace_back(written[r], uint64_t{1} << r);
  }
  needed_ = require_slots ? slots_ : 0;
  for (size_t i = 0; i < rules.required.size(); ++i) {
    const WordSet& set = *rules.required[i];
    const uint64_t bit = uint64_t{1} << (batch.rows + i);
    needed_ |= bit;
    for (size_t j = 0; j < i; ++j)
      if (rules.required[j] == rules.required[i]) repeats_.emplace_back(bit, uint64_t{1} << (batch.rows + j));
    for (int id : set.ids) meets_.emplace_back(checked(id), bit), allowed_[id] = true;
    for (size_t s = batch.rows; s < batch.sources() && !set.texts.empty(); ++s)
      if (written[s] >= batch.vocabulary && std::count(set.texts.begin(), set.texts.end(), batch.word(tree, s).text))
        meets_.emplace_back(written[s], bit);
  }
  std::sort(meets_.begin(), meets_.end());
}

uint64_t Coverage::after(int token, uint64_t said) const {
  uint64_t met = 0;
  auto entry = std::lower_bound(meets_.begin(), meets_.end(), std::make_pair(token, uint64_t{0}));
  for (; entry != meets_.end() && entry->first == token; ++entry) met |= entry->second;
  for (const auto& [bit, earlier] : repeats_)
    if (!(said & earlier)) met &= ~bit;
  return said | met;
}

bool Coverage::allows(int token, uint64_t said) const {
  if (token == kEnd) return (said & needed_) == needed_;
  return allowed_[token] && !(after(token, 0) & slots_ & said);
}

BeamSearch::BeamSearch(std::shared_ptr<Batch> batch, const std::vector<Rules>& rules, SearchOptions options)
    : batch_(std::move(batch)), options_(options), finished_(batch_->trees.size()),
      copied_(batch_->vocabulary + batch_->sources()) {
  if (rules.size() != batch_->trees.size()) throw std::invalid_argument("each tree needs its rules");
  if (batch_->vocabulary < kFirstWord) throw std::invalid_argument("the vocabulary lacks its special tokens");
  history_.push_back({-1, kStart, 0, 0});
  for (size_t tree = 0; tree < rules.size(); ++tree) {
    coverage_.emplace_back(*batch_, tree, rules[tree], options.require_slots);
    owners.push_back(tree), origins.push_back(tree), tokens.push_back(kStart), live_.push_back(0);
  }
}

template <typename Output>
void BeamSearch::advance(const Output& step) {
  ++length_;
  for (size_t row = 0; row < live_.size(); ++row) {
    propose(row, step);
    if (row + 1 == live_.size() || owners[row + 1] != owners[row]) select(owners[row]);
  }
  live_.swap(next_live_), owners.swap(next_owners_), origins.swap(next_origins_);
  next_live_.clear(), next_owners_.clear(), next_origins_.clear(), tokens.clear();
  for (int hypothesis : live_) tokens.push_back(history_[hypothesis].token);
}

template void BeamSearch::advance(const Step&);
template void BeamSearch::advance(const TopStep&);

// No word twice in a row, and no three tokens twice.
bool BeamSearch::repeats(int hypothesis, int token) const {
  const Hypothesis& last = history_[hypothesis];
  if (last.token == token) return true;
  if (last.previous < 0) return false;
  const int before_last = history_[last.previous].token;
  for (int at = last.previous; history_[at].previous > 0; at = history_[at].previous) {
    const Hypothesis& middle = history_[history_[at].previous];
    if (history_[at].token == token && middle.token == last.token && history_[middle.previous].token == before_last) return true;
  }
  return false;
}

void BeamSearch::consider(size_t row, int token, float probability) {
  const Hypothesis& from = history_[live_[row]];
  const Coverage& coverage = coverage_[owners[row]];
  if (!(probability >= options_.min_probability) || (length_ >= options_.max_length && token != kEnd)) return;
  if (!coverage.allows(token, from.said) || (token == kEnd && length_ == 1) || repeats(live_[row], token)) return;
  const Hypothesis next{live_[row], token, from.log_probability + std::log(probability), coverage.after(token, from.said)};
  const float rank = next.log_probability + options_.coverage_bonus * std::bitset<64>(next.said).count();
  candidates_.push_back({rank, static_cast<int>(row), next});
}

void BeamSearch::propose(size_t row, const TopStep& step) {
  for (size_t at = row * step.count; at < (row + 1) * step.count; ++at)
    if (step.tokens[at] >= 0 && static_cast<size_t>(step.tokens[at]) < copied_.size())
      consider(row, static_cast<int>(step.tokens[at]), step.probabilities[at]);
}

void BeamSearch::propose(size_t row, const Step& step) {
  const int vocabulary = batch_->vocabulary;
  const size_t sources = batch_->sources();
  const float* words = step.words + row * vocabulary;
  const float weight = step.word_weights[row];
  const int64_t* written = batch_->tokens.data() + owners[row] * sources;
  for (size_t s = 0; s < sources; ++s)
    if (written[s] >= 0) copied_[written[s]] += step.sources[row * sources + s];
  // Nearly all words are too unlikely: blocks are tested in a loop that the compiler can vectorize.
  constexpr int kBlock = 32;
  const float floor = 0.999f * options_.min_probability / weight;
  for (int start = 0; start < vocabulary; start += kBlock) {
    const int end = std::min(start + kBlock, vocabulary);
    int likely = 0;
    for (int word = start; word < end; ++word) likely |= -(words[word] >= floor);
    for (int word = start; likely && word < end; ++word)
      if (words[word] >= floor && copied_[word] == 0) consider(row, word, weight * words[word]);
  }
  for (size_t s = 0; s < sources; ++s) {
    const int token = static_cast<int>(written[s]);
    if (token < 0 || copied_[token] == 0) continue;
    consider(row, token, copied_[token] + (token < vocabulary ? weight * words[token] : 0));
    copied_[token] = 0;
  }
}

void BeamSearch::select(size_t tree) {
  const size_t places = std::min(options_.beam - finished_[tree].size(), candidates_.size());
  std::partial_sort(candidates_.begin(), candidates_.begin() + places, candidates_.end(), [](const auto& a, const auto& b) {
    return a.rank != b.rank ? a.rank > b.rank : std::make_pair(a.row, a.hypothesis.token) < std::make_pair(b.row, b.hypothesis.token);
  });
  for (size_t i = 0; i < places && candidates_[i].rank >= candidates_[0].rank - options_.margin; ++i) {
    const Hypothesis& chosen = history_.emplace_back(candidates_[i].hypothesis);
    const int place = static_cast<int>(history_.size()) - 1;
    if (chosen.token == kEnd) {
      finished_[tree].emplace_back(chosen.log_probability / std::pow(static_cast<float>(length_), options_.length_penalty), place);
    } else {
      next_live_.push_back(place), next_owners_.push_back(tree), next_origins_.push_back(candidates_[i].row);
    }
  }
  candidates_.clear();
}

std::vector<Finished> BeamSearch::results(size_t tree) const {
  auto ranked = finished_.at(tree);
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Finished> results;
  for (const auto& [score, end] : ranked) {
    Finished& result = results.emplace_back(Finished{{}, score});
    for (int at = history_[end].previous; at > 0; at = history_[at].previous) result.tokens.push_back(history_[at].token);
    std::reverse(result.tokens.begin(), result.tokens.end());
  }
  return results;
}

}  // namespace cqg
