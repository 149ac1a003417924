#include "pipeline/text/byte_pairs.h"

#include <QString>
#include <nlohmann/json.hpp>

namespace restage {
namespace {

/// Bytes that print as themselves in Latin-1 stay; the others take the characters from 256 on, in order.
std::string standInFor(unsigned char byte) {
  const int character = byte <= ' '                  ? 256 + byte
                        : byte >= 127 && byte <= 160 ? 289 + byte - 127
                        : byte == 173                ? 323
                                                     : byte;
  return QString(QChar(character)).toStdString();
}

}  // namespace

BytePairs::BytePairs(const nlohmann::json& vocabulary, const nlohmann::json& merges, std::string ending)
    : ids_(vocabulary.get<decltype(ids_)>()), ending_(std::move(ending)) {
  for (const nlohmann::json& merge : merges) {
    ranks_.emplace(merge.is_string() ? merge.get<std::string>()
                                     : merge.at(0).get<std::string>() + ' ' + merge.at(1).get<std::string>(),
                   ranks_.size());
  }
}

void BytePairs::encode(const std::string& word, std::vector<int64_t>& ids) const {
  if (word.empty()) return;
  std::vector<std::string> pieces(word.size());
  std::ranges::transform(word, pieces.begin(), standInFor);
  pieces.back() += ending_;
  constexpr size_t never = std::numeric_limits<size_t>::max();
  const auto rankAt = [&](size_t left) {
    const auto found =
        left + 1 < pieces.size() ? ranks_.find(pieces[left] + ' ' + pieces[left + 1]) : ranks_.end();
    return found == ranks_.end() ? never : found->second;
  };
  std::vector<size_t> ranks(pieces.size());
  for (size_t i = 0; i < ranks.size(); ++i) ranks[i] = rankAt(i);
  for (auto best = std::ranges::min_element(ranks); *best != never; best = std::ranges::min_element(ranks)) {
    const auto left = best - ranks.begin();
    pieces[left] += pieces[left + 1];
    pieces.erase(pieces.begin() + left + 1);
    ranks.erase(best);
    ranks[left] = rankAt(left);
    if (left > 0) ranks[left - 1] = rankAt(left - 1);
  }
  for (const std::string& piece : pieces) {
    if (const auto found = ids_.find(piece); found != ids_.end()) ids.push_back(found->second);
  }
}

}  // namespace restage
