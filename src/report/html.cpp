#include "report/html.h"

#include <cmath>

#include "base/text.h"

namespace netlathe {
namespace {

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root{color-scheme:light dark;--text:#1c2128;--muted:#59636e;--ground:#f4f6f8;--panel:#fff;--line:#d9dfe5;
--accent:#0a5fc2;--good:#177238;--bad:#b3261e;--light:62%}
@media(prefers-color-scheme:dark){:root{--text:#e4e8ee;--muted:#9aa4b0;--ground:#14181d;--panel:#1d232a;--line:#39424d;
--accent:#74b3ff;--good:#62d283;--bad:#ff8f87;--light:52%}}
body{max-width:1040px;margin:0 auto;padding:24px 16px;background:var(--ground);color:var(--text);
font:15px/1.5 system-ui,sans-serif}
h1{margin:0;font-size:26px;overflow-wrap:anywhere}h2{margin:0;font-size:18px}
p{margin:2px 0 12px;color:var(--muted);overflow-wrap:anywhere}
section,.tiles div{padding:14px 18px;border:1px solid var(--line);border-radius:10px;background:var(--panel)}
section{margin:14px 0}
.tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(170px,1fr));gap:14px;margin:14px 0}
.tiles b{display:block;font-size:24px}.tiles span{color:var(--muted);font-size:13px}
.scroll{overflow:auto;max-height:520px}
table{width:100%;border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:4px 10px;border-bottom:1px solid var(--line);text-align:left;overflow-wrap:anywhere}
th{position:sticky;top:0;background:var(--panel);color:var(--muted);font-weight:600;white-space:nowrap}
.n{text-align:right;white-space:nowrap}.good{color:var(--good)}.bad{color:var(--bad)}
.meter{display:inline-block;width:90px;height:8px;margin-left:8px;border-radius:4px;background:var(--line)}
.meter i{display:block;height:8px;border-radius:4px;background:var(--accent)}
svg{display:block;width:100%;min-width:640px}svg text{fill:var(--muted);font-size:13px}
.grid{stroke:var(--line)}.limit{stroke:var(--bad);stroke-dasharray:6 4}
svg rect{fill:var(--accent)}svg rect:hover{fill:var(--text)}.flat{shape-rendering:crispEdges;opacity:.75}
.box{fill:hsl(var(--hue) 58% var(--light));stroke:var(--panel);stroke-width:.4}
</style>
)";

}  // namespace

std::string escapeHtml(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    safe += std::string_view("&<>\"'").find(c) == std::string_view::npos ? cat(c) : cat("&#", int{c}, ';');
  }
  return safe;
}

std::string htmlPage(std::string_view title, std::string_view subtitle, std::string_view body) {
  return cat(kPageHead, "<title>", escapeHtml(title), " - netlathe</title>\n<h1>", escapeHtml(title), "</h1><p>",
             escapeHtml(subtitle), "</p>\n", body, "</html>\n");
}

std::string htmlSection(std::string_view heading, std::string_view remark, std::string_view body) {
  return cat("<section><h2>", escapeHtml(heading), "</h2><p>", escapeHtml(remark), "</p><div class=scroll tabindex=0>",
             body, "</div></section>\n");
}

std::string htmlTable(const Strings& header, const std::vector<Strings>& rows, size_t textColumns) {
  std::string html = "<table><tr>";
  for (size_t i = 0; i < header.size(); ++i)
    html += cat(i < textColumns ? "<th>" : "<th class=n>", escapeHtml(header[i]));
  for (const Strings& row : rows) {
    html += "\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) html += cat(i < textColumns ? "<td>" : "<td class=n>", row[i]);
  }
  return html + "</table>";
}

std::string htmlTiles(const std::vector<Tile>& tiles) {
  std::string html = "<div class=tiles>";
  for (const auto& [label, figure, remark] : tiles) {
    html += cat("<div><span>", escapeHtml(label), "</span><b>", escapeHtml(figure), "</b><span>", escapeHtml(remark),
                "</span></div>");
  }
  return html + "</div>\n";
}

std::string htmlMeter(std::string_view text, double share) {
  return cat(escapeHtml(text), "<span class=meter><i style=\"width:", std::lround(share * 100), "%\"></i></span>");
}

}  // namespace netlathe
