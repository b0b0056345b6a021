/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The page's style sheet. */

#include "report/html.h"
#include "report/sections.h"

static const char *const colours[LB_COLOURS] = {
	"#2b7bd6", "#e8912d", "#2fa39a", "#8a5fc7", "#d4b022",
	"#d9699f", "#6fa83a", "#a9713f", "#8a929c"};

static const char text_rules[] =
	":root{color-scheme:light dark;--ink:#1d232b;--soft:#5a6470;"
	"--line:#d9dde3;--paper:#fff;--shade:#f4f6f8}\n"
	"@media(prefers-color-scheme:dark){:root{--ink:#e6e9ed;--soft:#a0a9b4;"
	"--line:#39414b;--paper:#14181d;--shade:#1e242b}}\n"
	"*{box-sizing:border-box;print-color-adjust:exact}\n"
	"body{margin:0;background:var(--paper);color:var(--ink);"
	"font:15px/1.45 system-ui,sans-serif;overflow-wrap:break-word}\n"
	"main{max-width:1120px;margin:auto;padding:16px 16px 48px}\n"
	"h1{font-size:1.7em;line-height:1.2;margin:.6em 0}\n"
	"h2{font-size:1.35em;margin:1.2em 0 .3em}\n"
	"h3{font-size:1.05em;margin:1.8em 0 .2em}\n"
	"h4{font-size:1em;margin:.6em 0 .3em}\n"
	"p{margin:.3em 0 .6em;max-width:860px}\n"
	"a{color:inherit}\n"
	"section{margin-top:2.5em;border-top:2px solid var(--line)}\n"
	"small,.note{color:var(--soft);font-weight:400;font-size:13px}\n"
	"dl{display:grid;grid-template-columns:fit-content(40%) minmax(0,1fr);"
	"gap:2px 16px;margin:0}dd{margin:0}\n"
	"summary{cursor:pointer;padding:4px 0;color:var(--soft)}\n"
	".key::before{content:'';display:inline-block;width:.75em;height:.75em;"
	"margin-right:.4em;border-radius:2px;background:var(--c)}\n"
	".legend span{margin-right:1em;display:inline-block;max-width:100%}\n";

static const char table_rules[] =
	".scroll{overflow-x:auto}\n"
	"table{border-collapse:collapse;width:100%;"
	"font-variant-numeric:tabular-nums}\n"
	"th,td{padding:5px 0 5px 12px;text-align:right;"
	"border-bottom:1px solid var(--line)}\n"
	"td{white-space:nowrap}\n"
	"th{font-size:13px;font-weight:400;color:var(--soft);"
	"vertical-align:bottom}\n"
	"tr>:first-child{text-align:left;padding-left:0}\n"
	".subject{font-weight:600}\n"
	".cards{display:grid;gap:16px;"
	"grid-template-columns:repeat(auto-fit,minmax(min(100%,460px),1fr))}\n"
	".card{padding:12px 16px;border-radius:8px;background:var(--shade)}\n"
	".card h3{margin:0}\n"
	".target{display:flex;gap:10px;align-items:baseline;margin:10px 0 0;"
	"font-size:14px}.target span{min-width:0}.target small{display:block}\n"
	".badge{flex:none;min-width:64px;padding:1px 8px;border-radius:10px;"
	"text-align:center;font-size:13px;color:#fff;background:#66707c}\n"
	".met{background:#1a7f45}.missed{background:#c4302b}\n"
	".meters th,.meters td{text-align:left;padding:4px 16px 4px 0}\n"
	".meters tr>:first-child{width:150px}\n"
	".meter{display:grid;grid-template-columns:34px minmax(28px,1fr);"
	"gap:6px;"
	"align-items:center;text-align:right;font-size:12px;line-height:14px}\n"
	".meter i{height:10px;background:linear-gradient(90deg,"
	"var(--c) var(--share),var(--shade) 0)}\n"
	".used{color:var(--soft)}.used i{height:4px}\n";

static const char chart_rules[] =
	".chart{display:grid;grid-template-columns:150px minmax(0,1fr);"
	"gap:3px 10px;margin-right:18px;break-inside:avoid}\n"
	".chart>b{font-size:13px;font-weight:400;align-self:center;"
	"overflow:hidden;text-overflow:ellipsis;white-space:nowrap}\n"
	".track{position:relative;background:linear-gradient(90deg,"
	"var(--line) 1px,transparent 0) 0 0/var(--tick) 100% var(--shade)}\n"
	".track i{position:absolute;top:0;height:100%}\n"
	".job{background:var(--c);min-width:2px;border:solid var(--shade);"
	"border-width:0 1px 1px 0}.job:hover{background:var(--ink)}\n"
	"i.outside,.outside::before{pointer-events:none;"
	"outline:1px solid #c4302b;background:repeating-linear-gradient(135deg,"
	"#c4302b 0 1.5px,transparent 0 6px)}\n"
	".dense{height:18px}.dense i{background:#2b7bd6}\n"
	".spread{height:30px}\n"
	".spread .mean{top:20%;height:60%;background:var(--c);opacity:.45}\n"
	".spread .dot{top:9px;width:12px;height:12px;margin-left:-6px;"
	"border-radius:50%;background:var(--c);border:1px solid var(--ink)}\n"
	".ideal{border-left:2px dashed var(--ink)}\n"
	".curves{height:180px}\n"
	".curves svg{display:block;width:100%;height:100%;overflow:visible}\n"
	".curves path{fill:none;stroke:var(--c);stroke-width:2.5;"
	"vector-effect:non-scaling-stroke}\n"
	".chart>.scale{align-self:stretch;display:flex;flex-direction:column;"
	"justify-content:space-between;text-align:right;margin:-8px 0}\n"
	".axis{position:relative;height:22px;font-size:12px;color:var(--soft)}"
	"\n"
	".axis span{position:absolute;transform:translateX(-50%)}\n"
	"@media(max-width:640px){body{font-size:14px}\n"
	".card td+td{white-space:normal}\n"
	".card{padding:10px}.card "
	"table{font-size:13px}th,td{padding-left:6px}\n"
	".chart{grid-template-columns:56px minmax(0,1fr);column-gap:6px}\n"
	".chart:has(.spread){grid-template-columns:92px minmax(0,1fr)}\n"
	".chart>b:not(.scale) small,.meters small,"
	".axis span:nth-child(even){display:none}\n"
	".meters tr>:first-child{width:56px;white-space:normal}\n"
	".meters th,.meters td{padding-right:8px;font-size:12px}}\n";

void lb_write_style(FILE *out)
{
	fprintf(out, "<style>\n%s%s%s", text_rules, table_rules, chart_rules);
	for (int i = 0; i < LB_COLOURS; i++)
		fprintf(out, ".c%d{--c:%s}\n", i, colours[i]);
	fputs("</style>\n", out);
}
