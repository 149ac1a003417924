#pragma once

#include <QByteArray>
#include <QHash>
#include <QString>
#include <nlohmann/json_fwd.hpp>
#include <vector>

namespace restage {

/// SentencePiece's model: the cut of a word into pieces whose scores add up to the most.
class Unigram {
 public:
  /// The pieces named in `reserved` are never found in a word.
  Unigram(const nlohmann::json& model, const QStringList& reserved);

  void encode(const QString& word, std::vector<int64_t>& ids) const;

 private:
  struct Piece {
    int64_t id = 0;
    double score = 0;
  };

  QHash<QString, Piece> pieces_;
  Piece unknown_;
  qsizetype longest_ = 2;
};

/// `text` after SentencePiece's normalisation rules, which `charsmap` holds as a double-array trie.
QString normalisedBy(const QByteArray& charsmap, const QString& text);

}  // namespace restage
