#include "inference/weights/pickle.h"

#include <bit>
#include <deque>
#include <nlohmann/json.hpp>

namespace restage::inference {
namespace {

constexpr int deepestNesting = 16;
constexpr int mostValues = 1'000'000;

[[noreturn]] void refuse(const std::string& cause = "its pickle is damaged") {
  throw std::invalid_argument(cause);
}

/// A Python object. Containers point to their items, since a pickle may fill one after it has been shared.
struct Object {
  enum class Kind { plain, name, sequence, dictionary, tensor };

  Kind kind = Kind::plain;
  nlohmann::json value;  ///< A number, a text, a truth value or none; or the name of a class or function.
  std::vector<Object*> items;  ///< A dictionary's keys and values alternate.
  at::Tensor tensor;

  const Object& as(Kind wanted) const {
    if (kind != wanted) refuse();
    return *this;
  }
  const Object& operator[](size_t index) const {
    if (index >= as(Kind::sequence).items.size()) refuse();
    return *items[index];
  }
  std::vector<int64_t> integers() const {
    std::vector<int64_t> result;
    for (const Object* item : as(Kind::sequence).items) result.push_back(item->value);
    return result;
  }
};

using enum Object::Kind;

const std::string orderedDictionary = "collections.OrderedDict";
const std::string tensorBuilder = "torch._utils._rebuild_tensor_v2";
const std::map<std::string, at::ScalarType> storageTypes = {{"torch.FloatStorage", at::kFloat},
                                                            {"torch.HalfStorage", at::kHalf},
                                                            {"torch.BFloat16Storage", at::kBFloat16},
                                                            {"torch.LongStorage", at::kLong}};

/// The stack machine of pickle's protocol 2.
class Machine {
 public:
  Machine(std::string_view bytes, const StorageReader& storage) : bytes_(bytes), storage_(storage) {}

  const Object& run() {
    for (char code = take(1)[0]; code != '.'; code = take(1)[0]) step(static_cast<uint8_t>(code));
    return top();
  }

 private:
  void step(uint8_t code) {
    switch (code) {
        // clang-format off
      case 0x80: take(1); break;                                            // PROTO
      case 'N': push({}); break;
      case 0x88: push({plain, true}); break;
      case 0x89: push({plain, false}); break;
      case 'K': push({plain, number(1)}); break;
      case 'M': push({plain, number(2)}); break;
      case 'J': push({plain, static_cast<int32_t>(number(4))}); break;
      case 'G': push({plain, std::bit_cast<double>(__builtin_bswap64(number(8)))}); break;
      case 'X': push({plain, take(number(4))}); break;
      case '(': marks_.push_back(stack_.size()); break;
      case '}': push({dictionary}); break;
      case ']': case ')': push({sequence}); break;
      case 0x85: case 0x86: case 0x87: push({sequence, {}, pop(code - 0x84)}); break;  // TUPLE1 to TUPLE3
      case 't': push({sequence, {}, popToMark()}); break;
      case 'a': extend(sequence, pop(1)); break;
      case 'e': extend(sequence, popToMark()); break;
      case 's': extend(dictionary, pop(2)); break;
      case 'u': extend(dictionary, popToMark()); break;
      case 'q': case 'r': memo_[number(code == 'q' ? 1 : 4)] = &top(); break;
      case 'h': case 'j': recall(number(code == 'h' ? 1 : 4)); break;
      case 'c': pushName(); break;
      case 'Q': pushStorage(*pop(1)[0]); break;
      case 'R': call(pop(2)); break;
      case 'b': pop(1); break;  // BUILD: a state dictionary's version numbers
      default: refuse("its pickle holds more than plain values and tensors");
        // clang-format on
    }
  }

  std::string_view take(size_t count) {
    if (count > bytes_.size()) refuse("its pickle is cut short");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  uint64_t number(size_t width) {
    uint64_t value = 0;
    std::memcpy(&value, take(width).data(), width);
    return value;
  }

  std::string line() {
    const std::string text(take(bytes_.find('\n')));
    take(1);
    return text;
  }

  void push(Object object) {
    if (objects_.size() == mostValues) refuse("its pickle is too large");
    stack_.push_back(&objects_.emplace_back(std::move(object)));
  }

  Object& top() {
    if (stack_.empty()) refuse();
    return *stack_.back();
  }

  std::vector<Object*> pop(size_t count) {
    if (count > stack_.size()) refuse();
    std::vector<Object*> popped(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return popped;
  }

  std::vector<Object*> popToMark() {
    if (marks_.empty()) refuse();
    const size_t mark = marks_.back();
    marks_.pop_back();
    return pop(stack_.size() - mark);
  }

  void extend(Object::Kind kind, const std::vector<Object*>& items) {
    if (top().kind != kind || (kind == dictionary && items.size() % 2 != 0)) refuse();
    top().items.insert(top().items.end(), items.begin(), items.end());
  }

  void recall(uint64_t place) {
    if (!memo_.contains(place)) refuse();
    stack_.push_back(memo_[place]);
  }

  void pushName() {
    std::string full = line() + '.';
    full += line();
    if (full != orderedDictionary && full != tensorBuilder && !storageTypes.contains(full))
      refuse("its pickle names code that is not allowed");
    push({name, full});
  }

  /// `id` is ("storage", type, name, device, length).
  void pushStorage(const Object& id) {
    const auto type = storageTypes.find(id[1].as(name).value);
    if (type == storageTypes.end()) refuse();
    push({.kind = tensor, .tensor = storage_(id[2].value, type->second)});
  }

  void call(const std::vector<Object*>& functionAndArguments) {
    const std::string function = functionAndArguments[0]->as(name).value;
    const Object& arguments = functionAndArguments[1]->as(sequence);
    if (function == orderedDictionary && arguments.items.empty()) return push({dictionary});
    if (function != tensorBuilder) refuse();
    // as_strided refuses a view that leaves its storage.
    push({.kind = tensor,
          .tensor = arguments[0].as(tensor).tensor.as_strided(
              arguments[2].integers(), arguments[3].integers(), arguments[1].value.get<int64_t>())});
  }

  std::string_view bytes_;
  const StorageReader& storage_;
  std::deque<Object> objects_;
  std::vector<Object*> stack_;
  std::vector<size_t> marks_;
  std::map<uint64_t, Object*> memo_;
};

/// Turns objects into JSON, within bounds that a container which holds itself would pass.
struct Sorter {
  std::map<std::string, at::Tensor>& tensors;
  int valuesLeft = mostValues;

  nlohmann::json operator()(const Object& object, const std::string& path, int depth) {
    if (depth > deepestNesting || --valuesLeft < 0) refuse("its pickle is too large");
    if (object.kind == tensor) tensors[path] = object.tensor;
    nlohmann::json result = object.kind == sequence ? nlohmann::json::array() : object.value;
    const size_t stride = object.kind == dictionary ? 2 : 1;
    for (size_t i = 0; i < object.items.size(); i += stride) {
      const nlohmann::json label = object.kind == dictionary ? object.items[i]->value : nlohmann::json(i);
      const std::string key = label.is_string() ? label.get<std::string>() : label.dump();
      (object.kind == dictionary ? result[key] : result[i]) = (*this)(
          *object.items[i + stride - 1], (path.empty() ? std::string() : path + '.').append(key), depth + 1);
    }
    return result;
  }
};

}  // namespace

void unpickle(std::string_view bytes, const StorageReader& storage,
              std::map<std::string, at::Tensor>& tensors, nlohmann::json& rest) {
  try {
    rest = Sorter{tensors}(Machine(bytes, storage).run(), {}, 0);
  } catch (const nlohmann::json::exception&) {
    refuse();
  } catch (const c10::Error&) {
    refuse("a tensor does not fit its storage");
  }
}

}  // namespace restage::inference
