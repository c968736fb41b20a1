#include "support/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <vector>

namespace pidigits::test {
namespace {

template <class T>
T pick(std::initializer_list<T> choices, Random& random) {
  return choices.begin()[random() % choices.size()];
}

std::string word(std::initializer_list<const char*> choices, Random& random) { return pick(choices, random); }

// Replaces N in `pattern` with the number.
std::string label(std::string pattern, std::size_t value, std::string_view style) {
  std::string number = std::to_string(value);
  if (style == "commas" && number.size() > 3) number.insert(number.size() - 3, ",");
  if (style == "zeros" || style == "spaces")
    number.insert(0, 7 - number.size(), style == "zeros" ? '0' : ' ');
  const std::size_t at = pattern.find('N');
  return at == std::string::npos ? pattern : pattern.replace(at, 1, number);
}

std::vector<std::string> rows_of(std::string_view digits, Random& random) {
  const auto group = pick<std::size_t>({1, 2, 3, 4, 5, 8, 10, 64, 100, 1'000'000}, random);
  const std::size_t width = group * (group >= 64 ? 1 : pick<std::size_t>({1, 5, 10, 16}, random));
  const std::string between = word({" ", " ", "  ", "\t", "\xc2\xa0"}, random);
  // A label without a mark is known only by its counting, which takes a few rows.
  const bool labelled = random() % 2 == 0 && digits.size() > 12 * width;
  const std::string before =
      labelled ? word({"", "", "N: ", "[N] ", "N ", "N\t", "N. ", "Place N | "}, random) : "";
  const std::string after =
      labelled ? word({"", "", " : N", "\t:N", " (N)", "  N", before.size() < 5 ? " # N digits" : ""}, random)
               : word({"", " ", "\\"}, random);
  const std::string style = word({"plain", "commas", "zeros", "spaces"}, random);
  const std::size_t origin = random() % 2;
  const bool counts_rows = random() % 4 == 0;
  const bool paragraphs = random() % 4 == 0;
  const std::string heading = width >= 20 ? word({"", "", "Page N", "-- N --"}, random) : "";

  std::vector<std::string> rows;
  for (std::size_t at = 0; at < digits.size(); at += width) {
    const std::string_view part = digits.substr(at, width);
    std::string row = label(before, counts_rows ? at / width + 1 : at + origin, style);
    for (std::size_t i = 0; i < part.size(); i += group)
      row.append(i == 0 ? "" : between).append(part.substr(i, group));
    rows.push_back(row + label(after, at + part.size(), style));
    if (paragraphs && at / width % 10 == 9 && at + 2 * width < digits.size()) {
      rows.push_back(label(heading, at / width / 10 + 2, "plain"));
    }
  }
  if (before.empty()) {
    rows[0].insert(
        0, word({"3.", "3", "", "3,", "3. ", "pi = 3.", "3.\n", "3\n", "PI=3.\n\n", "3\n.\n"}, random));
  } else {
    rows[0].insert(0, word({"", "3.\n", "Pi = 3.\n"}, random));
  }
  return rows;
}

}  // namespace

std::string utf16(std::string_view ascii) {
  std::string bytes = "\xff\xfe";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

std::string random_layout(std::string_view digits, Random& random) {
  std::string shown(digits);
  if (random() % 2 == 0) std::transform(shown.begin(), shown.end(), shown.begin(), toupper);
  std::string text =
      word({"", "", "Pi to 2000 places, 14 March 1998\n\n", "# pi, version 1.2\n", "Digits: 1000\n",
            "1,000,000 digits of pi\n======\n", "Run of 2024-03-14 15:09:26\nTook 0.53 s\n\n"},
           random);
  for (const std::string& row : rows_of(shown, random)) text += row + '\n';
  text += word({"", "", "\n\n", "\nTook 12 s\n", "Time: 0.123456\n",
                "\n1000 digits in 3.2 seconds\n(c) 1998\n", "real\t0m1.234s\nuser\t0m1.100s\n"},
               random);
  if (random() % 4 == 0) text.pop_back();

  const std::string line_end = word({"\n", "\n", "\r\n", "\r"}, random);
  std::string bytes;
  for (const char c : text) bytes += c == '\n' ? line_end : std::string(1, c);
  return pick({0, 0, 1}, random) != 0 ? utf16(bytes) : word({"", "\xef\xbb\xbf"}, random) + bytes;
}

std::string random_wrapping(std::string_view digits, Random& random) {
  // {0} is the row, {1} its number, {2} its first place and {3} its last.
  const std::string form = word({"{0}\n",
                                 "DATA {0}\n",
                                 "{1}0 DATA {0}\n",
                                 "s += \"{0}\"\n",
                                 "buf1.add(\"{0}\");\n",
                                 "pi[{1}] = \"{0}\";\n",
                                 "<p>{0}</p>\n",
                                 "<h1>{0}</h1>",
                                 "<li id=\"r{1}\">{0}</li>\n",
                                 "<tr><th>{2}</th><td>{0}</td></tr>",
                                 "<tr>\n <td>{2}</td>\n <td>{0}</td>\n</tr>\n",
                                 "{0}<br>\n",
                                 "{0}\\n",
                                 "\"{2}\",\"{0}\"\n",
                                 "{2},{3},{0}\n",
                                 "{0};{2};{3}\n",
                                 "{{\"at\": {2}, \"digits\": \"{0}\"}}, ",
                                 "- at: {2}\n  digits: {0}\n",
                                 "| {2}-{3} | {0} |\n",
                                 "{2} & {0} \\\\[2pt]\n",
                                 "> > {0}\n",
                                 "\"{0}\"  // up to {3}\n",
                                 "db \"{0}\", 0\n",
                                 "2024-03-14 15:09:26 INFO {0}\n",
                                 "pi.txt:{1}:{0}\n",
                                 "Places {2} to {3}:\n{0}\n\n",
                                 "\u2502 {0} \u2502\n",
                                 "\x1b[32m{0}\x1b[0m\n"},
                                random);
  const std::string between =
      word({" ", "&nbsp;", "&#160;", "\\u00a0", "%20", "-", "_", "\\,", "\u200b", "<wbr>", " and ",
            "</span><span class=\"c1\">", "\\hspace{2pt}", " \u2022 "},
           random);
  const auto group = pick<std::size_t>({4, 5, 8, 10, 50}, random);
  const std::size_t width = group * (group == 50 ? 1 : pick<std::size_t>({5, 6}, random));

  std::string text =
      word({"", "3.\n", "<h2>Pi, 1000 places</h2>\n<pre>3.\n", "On 14 Mar 2020, Bob wrote:\n\n", "pi = [\n"},
           random);
  for (std::size_t at = 0; at < digits.size(); at += width) {
    const std::string_view part = digits.substr(at, width);
    std::string row;
    for (std::size_t i = 0; i < part.size(); i += group)
      row.append(i == 0 ? "" : between).append(part.substr(i, group));
    text += fmt::format(fmt::runtime(form), row, at / width + 1, at + 1, at + part.size());
  }
  return text +
         word({"", "\n]\n", "</pre>\n<p>&copy; 2020</p>\n", "\nTook 12 s\n", "\n\\end{document}\n"}, random);
}

}  // namespace pidigits::test
