#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <format>
#include <ranges>

#include "app/command_line.h"
#include "core/files.h"

/// The kinds of value that options take. Each throws UsageError for any other.
namespace restage {

using Numbers = std::vector<double>;

/// The value of an option: finite numbers between commas, as many as `form` shows.
struct NumberFormat {
  std::string form;
  double least = -1e6;
  double most = 1e6;
};

inline std::optional<double> numberIn(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return {};
  return number;
}

inline Numbers parseNumbers(const std::string& option, const std::string& text, const NumberFormat& format) {
  const auto count = std::ranges::count(format.form, ',') + 1;
  const auto refusal = [&](const std::string& kind) {
    const std::string amount = count == 1 ? "a number" : std::format("{} numbers", count);
    return UsageError(
        std::format("{} takes {}, {}{}, not {}", option, format.form, amount, kind, inQuotes(text)));
  };
  Numbers numbers;
  for (const auto part : std::views::split(text, ',')) {
    const std::optional<double> number = numberIn({part.begin(), part.end()});
    if (!number) throw refusal(count == 1 ? " that is finite" : " that are finite");
    if (*number < format.least || *number > format.most) {
      throw refusal(std::format(" from {:.7g} to {:.7g}", format.least, format.most));
    }
    numbers.push_back(*number);
  }
  if (std::ssize(numbers) != count) throw refusal("");
  return numbers;
}

inline CLI::Option* addNumbers(CLI::App& verb, const std::string& name, const NumberFormat& format,
                               const std::string& help, const std::function<void(const Numbers&)>& take) {
  const auto takeEach = [=](const CLI::results_t& texts) {
    for (const std::string& text : texts) take(parseNumbers(name, text, format));
    return true;
  };
  return verb.add_option(name, takeEach, help)->type_name(format.form);
}

template <class Number>
CLI::Option* addNumber(CLI::App& verb, const std::string& name, const NumberFormat& format,
                       const std::string& help, Number& number) {
  return addNumbers(verb, name, format, help, [&number](const Numbers& n) { number = n[0]; });
}

inline CLI::Option* addPixel(CLI::App& verb, const std::string& name, const std::string& form,
                             const std::string& help, cv::Point2d& pixel) {
  return addNumbers(verb, name, {form}, help, [&pixel](const Numbers& n) { pixel = {n[0], n[1]}; });
}

/// Paths are taken as typed; CLI11's own conversions would split "[a,b]" and read "{}" as nothing.
inline CLI::Option* addPaths(CLI::App& verb, const std::string& name, const std::string& help,
                             const std::function<void(const std::string&)>& take) {
  const auto takeEach = [=](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      if (text.empty()) throw UsageError(name + " is given an empty file name");
      take(text);
    }
    return true;
  };
  return verb.add_option(name, takeEach, help)->type_name(name.starts_with('-') ? "FILE" : "");
}

template <class Path>
CLI::Option* addPath(CLI::App& verb, const std::string& name, Path& path, const std::string& help) {
  return addPaths(verb, name, help, [&path](const std::string& text) { path = text; });
}

/// Taken as typed, like a path.
template <class Text>
CLI::Option* addText(CLI::App& verb, const std::string& name, const std::string& help, Text& text) {
  const auto take = [&text](const CLI::results_t& texts) {
    text = texts.back();
    return true;
  };
  return verb.add_option(name, take, help)->type_name("TEXT");
}

template <class Whole, class Taker>
CLI::Option* addWhole(CLI::App& verb, const std::string& name, Whole least, Whole most,
                      const std::string& help, Taker& taker) {
  const auto take = [=, &taker](const CLI::results_t& texts) {
    const std::string& text = texts.back();
    Whole whole = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (error != std::errc() || end != text.data() + text.size() || whole < least || whole > most)
      throw UsageError(
          std::format("{} takes a whole number from {} to {}, not {}", name, least, most, inQuotes(text)));
    taker = whole;
    return true;
  };
  return verb.add_option(name, take, help)->type_name("N");
}

template <class Value, class Choice>
void addChoice(CLI::App& verb, const std::string& name, const std::map<std::string, Value>& choices,
               const std::string& help, Choice& choice) {
  std::string form;
  for (const auto& [word, value] : choices) form += (form.empty() ? "" : "|") + word;
  const auto take = [=, &choice](const CLI::results_t& texts) {
    if (!choices.contains(texts.back()))
      throw UsageError(std::format("{} takes {}, not {}", name, form, inQuotes(texts.back())));
    choice = choices.at(texts.back());
    return true;
  };
  verb.add_option(name, take, help)->type_name(form);
}

}  // namespace restage
