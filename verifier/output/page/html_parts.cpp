// A page is a fixed shell and script, and the report as JSON. The script makes only text nodes of that JSON,
// so users' text cannot become markup. assets/types.d.ts has the keys.
#include "output/page/html_parts.hpp"

#include <map>

#include <nlohmann/json.hpp>

#include "check/words.hpp"
#include "output/page/html.hpp"
#include "output/words/summary.hpp"
#include "support/embedded.hpp"
#include "support/text.hpp"

namespace popcheck {
namespace {

constexpr std::string_view kPageFiles = "verifier/output/page/assets/page.";

std::string page_files(std::string_view extension) {
  std::string text;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(kPageFiles) && file.path.ends_with(extension)) text += file.text;
  }
  return text;
}

void make_printable(Json& json) {
  if (json.is_string()) json = printable_lines(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (Json& part : json) make_printable(part);
}

// The shell is read once, so a {{name}} in users' text is never filled.
std::string fill(std::string_view shell, const std::map<std::string_view, std::string>& parts) {
  std::string text;
  for (std::size_t open = 0; (open = shell.find("{{")) != std::string_view::npos;) {
    const std::size_t close = shell.find("}}", open);
    text += shell.substr(0, open);
    text += parts.at(shell.substr(open + 2, close - open - 2));
    shell.remove_prefix(close + 2);
  }
  return text += shell;
}

}  // namespace

Json page(std::string_view kind, const std::string& title, std::string_view verdict, Json report) {
  report["kind"] = kind;
  report["title"] = title;
  report["verdict"] = verdict;
  return report;
}

std::string page_html(Json report, const Provenance& provenance) {
  const std::string title = report["title"];
  report["provenance"] = provenance_json(provenance, true);
  make_printable(report);
  // Without a '<', nothing can end the script element or open a comment in it.
  return fill(page_files(".html"), {{"title", escaped(printable(title), {{'&', "&amp;"}, {'<', "&lt;"}})},
                                    {"style", page_files(".css")},
                                    {"script", page_files(".js")},
                                    {"report", replaced(report.dump(), "<", "\\u003c")}});
}

Json row_json(std::string_view name, std::string_view verdict, std::string_view detail, Json scene) {
  return {{"name", name}, {"verdict", verdict}, {"detail", detail}, {"scene", std::move(scene)}};
}

Json rows_json(const CheckResult& result, FunctionRef<Json(const PropertyResult&)> scene_for) {
  Json rows = Json::array();
  for (const PropertyResult& property : result.properties) {
    std::vector<std::string> details{describe_bound(property), property.how};
    if (property.verdict == Verdict::Violated && !property.evidence)
      details.insert(details.begin(), "never reached");
    std::erase(details, "");
    rows.push_back(row_json(property.name, word(property.verdict), join(details, ", "), scene_for(property)));
  }
  return rows;
}

}  // namespace popcheck
