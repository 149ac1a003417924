#include "pipeline/text/tokenizers.h"

#include <QRegularExpression>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/files.h"
#include "pipeline/text/byte_pairs.h"
#include "pipeline/text/unigram.h"

namespace restage {
namespace {

namespace fs = std::filesystem;
using inference::Tokenizer;
using nlohmann::json;

/// Appends the ids of text without special tokens.
using Encoder = std::function<void(const QString&, std::vector<int64_t>&)>;

json jsonIn(const fs::path& path) {
  return json::parse(readFile(path));
}

/// What tokenizer.json holds, or the same gathered from the older files.
json descriptionIn(const fs::path& folder, const json& config) {
  if (fs::exists(folder / "tokenizer.json")) return jsonIn(folder / "tokenizer.json");
  json description{{"model", {{"vocab", jsonIn(folder / "vocab.json")}}}, {"added_tokens", json::array()}};
  const Bytes merges = readFile(folder / "merges.txt");
  for (const QString& line :
       QString::fromUtf8(merges).split(QRegularExpression("[\r\n]"), Qt::SkipEmptyParts)) {
    if (!line.startsWith("#version")) description["model"]["merges"].push_back(line.toStdString());
  }
  const json added = config.value("added_tokens_decoder", json::object());
  for (const auto& [id, token] : added.items())
    description["added_tokens"].push_back({{"id", json::parse(id)}, {"content", token.at("content")}});
  return description;
}

QStringList matchesOf(const QString& pattern, const QString& text) {
  QStringList words;
  for (const auto& match :
       QRegularExpression(pattern, QRegularExpression::UseUnicodePropertiesOption).globalMatch(text))
    words << match.captured();
  return words;
}

Encoder qwenEncoder(const json& model) {
  return [pairs = BytePairs(model.at("vocab"), model.at("merges"), "")](const QString& text, auto& ids) {
    const QString words =
        R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";
    for (const QString& word : matchesOf(words, text.normalized(QString::NormalizationForm_C)))
      pairs.encode(word.toStdString(), ids);
  };
}

Encoder clipEncoder(const json& model) {
  return [pairs = BytePairs(model.at("vocab"), model.at("merges"), "</w>")](const QString& text, auto& ids) {
    const QString words = R"('s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+)";
    for (const QString& word : matchesOf(words, text.normalized(QString::NormalizationForm_C).toLower()))
      pairs.encode(word.toStdString(), ids);
  };
}

Encoder t5Encoder(const json& description, const QStringList& specials) {
  QByteArray charsmap;
  const json steps = description.value("normalizer", json()).flatten();
  for (const auto& [place, value] : steps.items()) {
    if (place.ends_with("/precompiled_charsmap"))
      charsmap = QByteArray::fromBase64(QByteArray::fromStdString(value));
  }
  return [charsmap, pieces = Unigram(description.at("model"), specials)](const QString& text, auto& ids) {
    const QString space = "▁";
    for (const QString& word : matchesOf(R"(▁[^\s▁]*|[^\s▁]+)", normalisedBy(charsmap, text)))
      pieces.encode(word.startsWith(space) ? word : space + word, ids);
  };
}

class SavedTokenizer : public Tokenizer {
 public:
  SavedTokenizer(const fs::path& folder, Kind kind) {
    const json config = jsonIn(folder / "tokenizer_config.json"), description = descriptionIn(folder, config);
    for (const json& token : description.at("added_tokens"))
      specials_[QString::fromStdString(token.at("content"))] = token.at("id");
    specials_.remove({});
    encoder_ = kind == Kind::qwen   ? qwenEncoder(description.at("model"))
               : kind == Kind::clip ? clipEncoder(description.at("model"))
                                    : t5Encoder(description, specials_.keys());
    const json& padding = config.at("pad_token");
    const std::vector<int64_t> ids = encodeAll({padding.is_object() ? padding.at("content") : padding});
    if (ids.empty()) throw Error("The tokenizer in " + inQuotes(folder) + " has no padding token");
    padding_ = ids.front();
  }

  std::vector<int64_t> encode(const inference::Passage& passage) const override { return encodeAll(passage); }
  int64_t padding() const override { return padding_; }

 private:
  std::vector<int64_t> encodeAll(const inference::Passage& passage) const {
    std::vector<int64_t> ids;
    QString plain;
    const auto flush = [&] { encoder_(std::exchange(plain, {}), ids); };
    const auto takeTemplate = [&](QString text) {
      while (!text.isEmpty()) {
        QString longest;
        for (const QString& special : specials_.keys()) {
          if (special.size() > longest.size() && text.startsWith(special)) longest = special;
        }
        if (longest.isEmpty()) {
          plain += text.front();
        } else {
          flush();
          ids.push_back(specials_[longest]);
        }
        text.remove(0, std::max<qsizetype>(1, longest.size()));
      }
    };
    takeTemplate(QString::fromStdString(passage.before));
    plain += QString::fromStdString(passage.words);
    takeTemplate(QString::fromStdString(passage.after));
    flush();
    return ids;
  }

  QHash<QString, int64_t> specials_;
  Encoder encoder_;
  int64_t padding_ = 0;
};

}  // namespace

std::unique_ptr<const Tokenizer> openTokenizer(const fs::path& folder, Tokenizer::Kind kind) {
  try {
    return std::make_unique<SavedTokenizer>(folder, kind);
  } catch (const json::exception&) {
    throw Error("The tokenizer in " + inQuotes(folder) + " is damaged or of another kind");
  }
}

}  // namespace restage
