#include "pipeline/models/file_hash.h"

#include <openssl/evp.h>

#include <QFile>
#include <memory>

namespace restage {
namespace {

constexpr size_t gitIdDigits = 40;
constexpr int64_t chunkBytes = 4 << 20;

// OpenSSL uses the processor's SHA instructions, which QCryptographicHash does not.
std::string digestOf(const std::filesystem::path& path, bool gitBlob,
                     const std::function<void(double)>& progress) {
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) return {};
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit(context.get(), gitBlob ? EVP_sha1() : EVP_sha256());
  if (gitBlob) {
    const std::string header = "blob " + std::to_string(file.size()) + '\0';
    EVP_DigestUpdate(context.get(), header.data(), header.size());
  }
  for (QByteArray chunk; !(chunk = file.read(chunkBytes)).isEmpty();) {
    EVP_DigestUpdate(context.get(), chunk.data(), chunk.size());
    progress(static_cast<double>(file.pos()) / static_cast<double>(file.size()));
  }
  QByteArray digest(EVP_MD_CTX_get_size(context.get()), 0);
  EVP_DigestFinal(context.get(), reinterpret_cast<unsigned char*>(digest.data()), nullptr);
  return digest.toHex().toStdString();
}

}  // namespace

bool hasContent(const std::filesystem::path& path, const ModelFile& expected,
                const std::function<void(double)>& progress) {
  return QFile(path).size() == expected.bytes && !expected.hash.empty() &&
         digestOf(path, expected.hash.size() == gitIdDigits, progress) == expected.hash;
}

std::string sha256Of(const std::filesystem::path& path, const std::function<void(double)>& progress) {
  return digestOf(path, false, progress);
}

}  // namespace restage
