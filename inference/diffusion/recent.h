#pragma once

#include <algorithm>
#include <list>

namespace restage::inference {

/// The last few results of a function.
template <class Key, class Value>
class Recent {
 public:
  explicit Recent(size_t room) : room_(room) {}

  template <class Make>
  Value get(const Key& key, const Make& make) {
    const auto found = std::ranges::find(entries_, key, &std::pair<Key, Value>::first);
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.emplace_front(key, make());
      if (entries_.size() > room_) entries_.pop_back();
    }
    return entries_.front().second;
  }

 private:
  size_t room_;
  std::list<std::pair<Key, Value>> entries_;
};

}  // namespace restage::inference
