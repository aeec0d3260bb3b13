#include "tools/ladder/views/profile_page.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "tools/ladder/views/findings_view.hpp"
#include "tools/ladder/views/launch_words.hpp"
#include "tools/ladder/views/profile_view.hpp"
#include "tools/ladder/views/roofline.hpp"
#include "tools/ladder/views/source_listing.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

constexpr const char* page_signature = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="ladder profile">
)";

constexpr const char* page_settings =
    R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
)";

constexpr const char* page_style =
    R"(body { font: 15px/1.45 Helvetica, Arial, sans-serif; color: #222; background: #fff; }
body { max-width: 1200px; margin: 2em auto; padding: 0 1em; }
h2 { border-bottom: 2px solid #222; margin-top: 1.6em; }
h3 { margin: 1.8em 0 0.4em; }
p { margin: 0.3em 0; }
pre { overflow-x: auto; }
svg { display: block; max-width: 100%; height: auto; margin: 1em 0; }
.estimate { border-left: 4px dashed #0072b2; background: #eef6fb; padding: 0.4em 0.8em; }
.caveat { border-left: 4px solid #e69f00; background: #fdf6e6; padding: 0.4em 0.8em; }
)";

/// All text reaches the page through `escape_xml`, so a program's own words stay words.
std::string html_element(const std::string& tag, const std::string& text,
                         const std::string& style_class = "") {
  if (text.empty()) return "";
  const std::string attribute = style_class.empty() ? "" : " class=\"" + style_class + '"';
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, attribute, escape_xml(text));
}

std::string group_html(size_t number, const LaunchGroup& group, const ProfileSection& section) {
  const LaunchWords words = launch_words(group, section.gpu);
  std::string html = html_element("h3", fmt::format("{}. {}", number, words.heading)) +
                     html_element("p", words.estimate, "estimate");
  for (const std::string& fact : words.facts) html += html_element("p", fact);
  return html + source_listing(group.slowest.lines, section.plain_traffic());
}

std::string roofline_html(const std::vector<LaunchGroup>& groups, const cpu_device::GpuTable& gpu) {
  std::string chart = roofline_chart_of(groups, gpu);
  if (!chart.empty() || groups.empty()) return chart;
  return html_element("p",
                      "There is no roofline: no estimate has floating-point arithmetic on data "
                      "from the device's memory.");
}

std::string section_html(const ProfileSection& section, const cpu_device::GpuTable& gpu) {
  const Trial& trial = section.trial;
  std::string html = html_element("h2", section.heading());
  if (trial.verdict == Verdict::not_started) return html + html_element("p", "Not started.");
  if (!trial.reason.empty()) html += html_element("p", "Cannot run: " + trial.reason, "caveat");
  html += html_element("pre", without_color(findings_text(trial.findings)), "caveat");
  for (const std::string& caveat : section.caveats) html += html_element("p", caveat, "caveat");

  const LaunchGroups groups = group_launches(section.launches());
  if (!section.profile.timeline.empty()) html += timeline_chart(section.timeline());
  html += roofline_html(groups.shown, gpu);
  for (size_t i = 0; i < groups.shown.size(); ++i)
    html += group_html(i + 1, groups.shown[i], section);
  html += html_element("p", left_out_words(groups));
  return html + html_element("pre", full_run_text(section));
}

}  // namespace

std::string profile_page(const std::string& title, const std::vector<ProfileSection>& sections,
                         const cpu_device::GpuTable& gpu) {
  std::string html = fmt::format("{}{}{}<style>\n{}{}</style>\n", page_signature, page_settings,
                                 html_element("title", title), page_style, source_listing_style());
  html += html_element("h1", title);
  html +=
      html_element("p", fmt::format("Times and shares of time are estimates for {}, unless they "
                                    "are marked as measured. The darker a line of source, the "
                                    "larger its share of its launch.",
                                    with_article(gpu)));
  for (const ProfileSection& section : sections) html += section_html(section, gpu);
  return html + "</html>\n";
}

bool is_profile_page(const std::filesystem::path& file) {
  return std::filesystem::is_regular_file(file) && read_file(file).starts_with(page_signature);
}

}  // namespace ladder
