#include "pipeline/text/unigram.h"

#include <QStringList>
#include <QTextBoundaryFinder>
#include <QtEndian>
#include <nlohmann/json.hpp>
#include <optional>

namespace restage {
namespace {

constexpr double unknownPenalty = 10;
/// The reference tokenizer takes a longer cluster of characters apart before it looks for a rule.
constexpr qsizetype longestClusterBytes = 5;

/// What the rule for the shortest start of `bytes` that has one puts in their place. The map is the trie's
/// length in bytes, its units, and the replacements with a zero after each.
std::optional<QString> replacementOf(const QByteArray& charsmap, const QByteArray& bytes) {
  const auto word = [&](qsizetype index) {
    return 4 * index + 4 <= charsmap.size() ? qFromLittleEndian<quint32>(charsmap.data() + 4 * index) : 0;
  };
  const auto childrenOf = [&](quint32 node) {
    const quint32 unit = word(qsizetype{1} + node);
    return node ^ ((unit >> 10) << ((unit & 0x200) >> 6));
  };
  quint32 children = childrenOf(0);
  for (const auto byte : std::span(reinterpret_cast<const uchar*>(bytes.data()), bytes.size())) {
    const quint32 node = children ^ byte, unit = word(qsizetype{1} + node);
    if (byte == 0 || (unit & 0x800000ff) != byte) break;
    children = childrenOf(node);
    if ((unit & 0x100) == 0) continue;
    const qsizetype start = qsizetype{4} + word(0) + (word(qsizetype{1} + children) & 0x7fffffff);
    return QString::fromUtf8(charsmap.data() + std::min(start, charsmap.size()));
  }
  return std::nullopt;
}

}  // namespace

Unigram::Unigram(const nlohmann::json& model, const QStringList& reserved) : unknown_{model.at("unk_id")} {
  int64_t id = 0;
  for (const nlohmann::json& entry : model.at("vocab")) {
    const QString text = QString::fromStdString(entry.at(0));
    const Piece piece{id++, entry.at(1)};
    unknown_.score = std::min(unknown_.score, piece.score - unknownPenalty);
    longest_ = std::max(longest_, text.size());
    pieces_[text] = piece;
  }
  for (const QString& text : reserved) pieces_.remove(text);
}

void Unigram::encode(const QString& word, std::vector<int64_t>& ids) const {
  struct Cut {
    double score = 0;
    qsizetype start = -1;
    int64_t id = 0;
  };
  // For each length, the last piece of the best cut of that much of the word.
  std::vector<Cut> best(word.size() + 1);
  for (qsizetype start = 0; start < word.size(); ++start) {
    if (word[start].isLowSurrogate()) continue;
    const qsizetype oneCharacter = word[start].isHighSurrogate() ? 2 : 1;
    for (qsizetype length = oneCharacter; length <= std::min(longest_, word.size() - start); ++length) {
      const QString text = word.sliced(start, length);
      if (length > oneCharacter && !pieces_.contains(text)) continue;
      const Piece piece = pieces_.value(text, unknown_);
      Cut& cut = best[start + length];
      if (cut.start < 0 || best[start].score + piece.score > cut.score)
        cut = {best[start].score + piece.score, start, piece.id};
    }
  }
  std::vector<int64_t> backwards;
  for (qsizetype end = word.size(); end > 0; end = best[end].start) {
    if (best[end].id != unknown_.id || backwards.empty() || backwards.back() != unknown_.id)
      backwards.push_back(best[end].id);
  }
  ids.insert(ids.end(), backwards.rbegin(), backwards.rend());
}

QString normalisedBy(const QByteArray& charsmap, const QString& text) {
  QString result;
  QTextBoundaryFinder clusters(QTextBoundaryFinder::Grapheme, text);
  for (qsizetype start = 0, end = 0; (end = clusters.toNextBoundary()) > 0; start = end) {
    const QString cluster = text.sliced(start, end - start);
    const QByteArray bytes = cluster.toUtf8();
    if (const auto whole =
            bytes.size() <= longestClusterBytes ? replacementOf(charsmap, bytes) : std::nullopt) {
      result += *whole;
      continue;
    }
    for (const char32_t point : cluster.toStdU32String()) {
      const QString character = QString::fromUcs4(&point, 1);
      result += replacementOf(charsmap, character.toUtf8()).value_or(character);
    }
  }
  return result;
}

}  // namespace restage
