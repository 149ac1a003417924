#include "document/arrangements.h"

namespace restage {

void duplicateArrangement(Document& document) {
  Book book = document.bookNow();
  if (book.all.size() == mostArrangements) {
    Q_EMIT document.failed(Document::tr("A project holds at most %1 arrangements.").arg(mostArrangements));
    return;
  }
  Arrangement copy = book.all[book.current];
  for (size_t number = book.all.size() + 1; std::ranges::contains(book.all, copy.name, &Arrangement::name);
       ++number)
    copy.name = Document::tr("Arrangement %1").arg(number);
  book.current = book.all.size();
  book.all.push_back(std::move(copy));
  document.commit(Document::tr("New Arrangement"), std::move(book));
}

void showArrangement(Document& document, size_t index) {
  Book book = document.bookNow();
  if (index >= book.all.size() || std::exchange(book.current, index) == index) return;
  document.commit(Document::tr("Switch Arrangement"), std::move(book));
}

void renameArrangement(Document& document, const QString& name) {
  Book book = document.bookNow();
  if (name.isEmpty() || name == book.all[book.current].name) return;
  if (std::ranges::contains(book.all, name, &Arrangement::name)) {
    Q_EMIT document.failed(Document::tr("There is an arrangement named %1 already.").arg(name));
    return;
  }
  book.all[book.current].name = name;
  document.commit(Document::tr("Rename Arrangement"), std::move(book));
}

void deleteArrangement(Document& document) {
  Book book = document.bookNow();
  if (book.all.size() == 1) return;
  book.all.erase(book.all.begin() + static_cast<ptrdiff_t>(book.current));
  book.current = std::min(book.current, book.all.size() - 1);
  document.commit(Document::tr("Delete Arrangement"), std::move(book));
}

}  // namespace restage
