#include <QString>
#include <format>

#include "training/evaluate/measures.h"

namespace restage {
namespace {

constexpr const char* head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Restage evaluation</title>
<style>body{font:14px sans-serif;margin:2em;background:#222;color:#ddd}td,th{padding:2px 12px 2px 0;text-align:left}
section div{display:flex;gap:8px}figure{margin:0;flex:0 1 33%}img{width:100%}h2{margin:1.5em 0 0}</style>
)";

std::string escaped(const std::string& text) {
  return QString::fromStdString(text).toHtmlEscaped().toStdString();
}

std::string figureOf(const Json& value) {
  return value.is_number() ? std::format("{:.4g}", value.get<double>()) : "missing";
}

std::string summaryOf(const Json& scores) {
  std::string rows;
  for (const auto& [name, about] : scores["measures"].items()) {
    const std::string note = about.contains("in_place_of")
                                 ? std::format("{} in place of {}: not comparable with the papers",
                                               about.value("network", ""), about.value("in_place_of", ""))
                                 : about.value("missing", "");
    rows += std::format("<tr><td>{}<td>{}<td>{}\n", name, figureOf(scores["mean"][name]), escaped(note));
  }
  for (const auto& [name, why] : scores["skipped"].items())
    rows += std::format("<tr><td>{}<td>skipped<td>{}\n", escaped(name), escaped(why));
  return std::format("<h1>{}</h1>\n<table><tr><th>Measure<th>Mean<th>Note\n{}</table>\n",
                     escaped(scores["engine"]), rows);
}

}  // namespace

std::string reportOf(const Json& scores, std::vector<Exhibit> exhibits) {
  std::ranges::stable_sort(exhibits, {}, [&](const Exhibit& exhibit) {
    const Json& psnr = scores["cases"][exhibit.name]["psnr"];
    return psnr.is_number() ? psnr.get<double>() : INFINITY;
  });
  std::string page = head + summaryOf(scores);
  for (const auto& [name, pictures] : exhibits) {
    std::string figures;
    for (const auto& [measure, value] : scores["cases"][name].items()) {
      if (value.is_number())
        figures += std::format("{}{} {}", figures.empty() ? "" : ", ", measure, figureOf(value));
    }
    page += std::format("<section><h2>{}</h2><p>{}</p><div>\n", escaped(name),
                        figures.empty() ? "No target" : figures);
    for (const auto& [caption, file] : pictures) {
      page += std::format(
          "<figure><img alt=\"{0}\" "
          "src=\"data:image/jpeg;base64,{1}\"><figcaption>{0}</figcaption></figure>\n",
          caption, QByteArrayView(file).toByteArray().toBase64().toStdString());
    }
    page += "</div></section>\n";
  }
  return page + "</html>\n";
}

}  // namespace restage
