#include "tools/classroom/reports/html.hpp"

#include <fmt/core.h>

#include <cctype>
#include <utility>

#include "common/report/text.hpp"

namespace ladder::classroom {
namespace {

constexpr const char* page_head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  :root { color-scheme: light dark; }
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 88rem; margin: 2rem auto; padding: 0 1rem; }
  table { border-collapse: collapse; display: block; overflow-x: auto; }
  th, td { padding: .25rem 1.25rem .25rem 0; text-align: left; vertical-align: top; }
  td { border-top: 1px solid #8884; }
  pre { padding: 1rem; background: #8881; overflow-x: auto; font-size: 14px; }
  blockquote { margin: 0; padding: 0 1rem; border-left: 3px solid #8886; }
  blockquote { white-space: pre-wrap; overflow-wrap: anywhere; }
  .pair { display: flex; flex-wrap: wrap; gap: 0 2rem; align-items: flex-start; }
  .pair > div { flex: 3 1 36rem; min-width: 0; }
  .pair > aside { flex: 2 1 20rem; min-width: 0; }
  meter { width: 16rem; }
</style>
)";

std::string percent_encoded(const std::string& path) {
  std::string encoded;
  for (const unsigned char byte : path) {
    const bool is_plain = std::isalnum(byte) != 0 || byte == '/' || byte == '.' || byte == '-';
    encoded += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

Html table_row(const std::vector<Html>& cells, const char* tag) {
  Html row;
  for (const Html& cell : cells) row += Html::element(tag, cell);
  return Html::element("tr", row) += "\n";
}

}  // namespace

Html::Html(const std::string& text) : markup_(escape_xml(text)) {}

Html Html::markup(std::string text) {
  Html html;
  html.markup_ = std::move(text);
  return html;
}

Html Html::element(const std::string& tag, const Html& content) {
  return markup(fmt::format("<{0}>{1}</{0}>", tag, content.markup_));
}

Html Html::link(const std::string& relative_path, const Html& content) {
  return markup(
      fmt::format("<a href=\"{}\">{}</a>", percent_encoded(relative_path), content.markup_));
}

Html Html::bar(double share) {
  return markup(fmt::format("<meter value=\"{:.3f}\"></meter>", share));
}

Html Html::table(const std::vector<Html>& headings, const Rows& rows) {
  if (rows.empty()) return {};
  Html content = headings.empty() ? Html() : table_row(headings, "th");
  for (const std::vector<Html>& row : rows) content += table_row(row, "td");
  return element("table", content);
}

Html Html::section(const std::string& heading, const Html& content) {
  if (content.markup_.empty()) return {};
  return (element("h2", heading) += content) += "\n";
}

Html Html::beside(const Html& main, const Html& aside) {
  if (main.markup_.empty() || aside.markup_.empty()) return Html(main) += aside;
  return markup(fmt::format("<div class=\"pair\"><div>{}</div><aside>{}</aside></div>\n",
                            main.markup_, aside.markup_));
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

std::string Html::page(const std::string& title) const {
  return fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n{2}</html>\n", page_head,
                     escape_xml(title), markup_);
}

}  // namespace ladder::classroom
