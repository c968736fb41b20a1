#include "digits/text/layout.hpp"

#include <fmt/format.h>

#include "digits/text/notes.hpp"
#include "digits/text/scanner.hpp"
#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kSampleTokens = 1 << 14;
constexpr std::size_t kSampleDigits = 1 << 17;
constexpr std::size_t kMostColumns = 12;
constexpr std::size_t kSureDigits = 32;  // a number in a title has fewer

// The first tokens of a file.
struct Sample {
  Sample(const InputFile& input, Layout plan)
      : layout(std::move(plan)), source(input), tokens(layout.tokens(source, input.name())) {
    for (std::size_t digits = 0;
         size < kSampleTokens && digits < kSampleDigits && !(*tokens)[size].digits.empty();) {
      digits += (*tokens)[size++].digits.size();
    }
  }

  Layout layout;
  Source source;
  std::unique_ptr<Tokens> tokens;
  std::size_t size = 0;
};

// Rows that follow one another.
struct Body {
  std::size_t at = 0;
  std::size_t end = 0;
  std::size_t integer = 0;   // digits before the point
  std::size_t fraction = 0;  // the token after it
  std::string digits = {};
  bool sure = false;  // it is no title

  std::size_t weight() const {
    return digits.size() + (integer == 0 ? 0 : digits[0] == '3' ? 2 * kManyDigits : 2);
  }
};

// Whether a phrase can be the start of the digits, and not "Digits: 1000" or "Took 1.5 s".
bool may_open(const Phrase& phrase, std::size_t width, const Layout& layout) {
  const std::size_t count = phrase.digits.size();
  const bool three = phrase.digits[0] == '3';
  if (phrase.measures || (phrase.is_named() && phrase.integer == 0 && count <= 128)) return false;
  if (count >= kManyDigits || (!phrase.captioned && !phrase.remarked)) return true;
  const bool assigned = phrase.captioned && has_any(phrase.lead.substr(phrase.lead.size() - 1), "=\"'[{(");
  if (phrase.integer != 0)
    return (three && phrase.integer == 1) || (!phrase.captioned && phrase.trail.size() <= 2) || assigned ||
           count == 1;
  const bool grouped =
      width == layout.pattern.group || (three && (width == 1 || width == layout.pattern.group + 1));
  return grouped && !phrase.is_round() && (assigned || count >= kSeveralDigits);
}

Body body_from(Tokens& tokens, std::size_t at, std::size_t sample, const Layout& layout, bool labelled) {
  Phrase first(tokens, at, layout.pattern);
  first.captioned &= !labelled;
  Body body{at, at + first.size, first.integer, at + 1, first.digits};
  if (!may_open(first, tokens[at].digits.size(), layout)) return {at, body.end};
  const bool bare_integer = first.integer == first.digits.size();
  const bool decorated = first.captioned || first.remarked;
  bool remarked = first.remarked;
  for (u64 rows = bare_integer || first.digits == "3" ? 0 : 1; body.end < sample; ++rows) {
    const bool second = body.end == at + first.size;
    const u64 place = layout.first_place - 1 + body.digits.size() - body.integer;
    const std::size_t start = body.end + lone_label(tokens, body.end, layout.pattern, place, rows);
    const Token& token = tokens[body.end];
    Phrase next(tokens, start, layout.pattern);
    next.captioned &= start == body.end;
    if ((next.integer != 0 && next.size > 1) || next.measures || next.may_be_checksum()) break;
    if (second && bare_integer) {
      // "Chapter 1." is a title, but "pi = 4." is an integer part.
      if (first.captioned && is_alpha(first.lead.back()) && first.digits != "3") return {at, body.end};
      if (!may_open(next, token.digits.size(), layout)) {
        if (!next.captioned || !first.trail.ends_with(next.trail) || next.trail.empty()) break;
      }
      body.fraction = start;
    } else if (!layout.pattern.joins(token) && !layout.pattern.separators.contains(token.shape) &&
               !(token.shape == "," && body.digits == "3")) {
      if (!breaks_line(token.shape)) break;
      const bool alike = next.lead == first.lead || next.digits.size() == first.digits.size() - first.integer;
      if ((next.captioned && !alike) || (remarked && !(alike && first.digits.size() >= kManyDigits))) break;
      // A number in a title ("Version 3.1", "Pi is 3.14159265...") is not continued by longer rows.
      const bool brief =
          first.trail.starts_with("..") ||
          (first.digits.size() < 9 && (decorated || (first.integer != 0 && first.digits[0] != '3')));
      if (second && brief && next.digits.size() > first.digits.size() + 2) break;
    }
    remarked = next.remarked;
    body.digits += next.digits;
    body.end = start + next.size;
  }
  body.sure = body.digits.size() >= kSureDigits &&
              (body.integer != 0 || !decorated || body.end > at + first.size || body.digits.size() > 128);
  if (bare_integer && body.end == at + first.size && decorated) body.digits.clear();
  return body;
}

// The first body that is sure to be the digits, or else the longest.
Body find_body(Tokens& tokens, std::size_t sample, const Layout& layout) {
  Body best;
  for (std::size_t at = 0; at < sample && !best.sure;) {
    const std::size_t label = lone_label(tokens, at, layout.pattern, layout.first_place - 1, 0);
    at += label;
    // "1 3.14" is not one number.
    const bool before_point = is_blank(tokens[at + 1].shape) && tokens[at + 2].shape == "." &&
                              tokens[at + 1].digits.size() == 1 &&
                              point_follows(tokens[at + 1], tokens[at + 2], layout.pattern);
    const Body body = before_point
                          ? Body{at, at + 1}
                          : body_from(tokens, at, sample, layout, label != 0 && !has_word(tokens[at].shape));
    if (body.sure || body.weight() > best.weight()) best = body;
    at = body.end;
  }
  return best;
}

// One way to read a file.
struct Survey {
  Survey(const InputFile& input, Layout plan) : layout(std::move(plan)) {
    while (true) {
      sample = std::make_unique<Sample>(input, layout);
      if (layout.labels.size() >= kMostColumns) break;
      std::optional<LabelColumn> column =
          find_labels(*sample->tokens, sample->size, layout.base, layout.first_place);
      if (!column) break;
      layout.labels.push_back(*column);
    }
    layout.pattern.learn(*sample->tokens, sample->size);
    body = find_body(*sample->tokens, sample->size, layout);
  }

  Layout layout;
  std::unique_ptr<Sample> sample;
  Body body;
};

Survey survey_in(int base, const InputFile& input, Layout layout) {
  layout.base = base;
  Survey survey(input, layout);
  if (survey.body.sure || layout.within_tags) return survey;
  layout.within_tags = true;
  Survey within(input, layout);
  const bool better = within.body.digits.size() >= std::max(kManyDigits, 3 * survey.body.digits.size());
  return better ? std::move(within) : std::move(survey);
}

// Three hex digits in eight are letters. Far fewer are damage in a decimal file, one letter that repeats is a
// separator, and one after the decimals is a suffix, as in 3.14159f or 3.14159e0.
bool looks_hex(const Body& body) {
  std::string letters = body.digits;
  std::erase_if(letters, is_decimal);
  const std::size_t decimals = span<is_decimal>(body.digits);
  if (letters.size() == 1 && body.integer != 0 && decimals > 4) return false;
  if (letters.size() >= 6 && letters.find_first_not_of(letters[0]) == std::string::npos) return false;
  return !letters.empty() && 32 * letters.size() >= body.digits.size();
}

// Why the start of the digits is in doubt, or nothing.
std::string_view doubt_about_start(Tokens& tokens, const Body& body, const Layout& layout, bool fragment) {
  const std::size_t width = tokens[body.at].digits.size();
  std::size_t exponents = 0;
  std::size_t unequal = 0;
  std::size_t alike = 0;
  for (std::size_t i = body.at + 1; i < body.end; ++i) {
    exponents +=
        tokens[i].shape.find("e+") != std::string::npos && tokens[i].gap.find("+0") != std::string::npos ? 1
                                                                                                         : 0;
    if (tokens[i].digits == tokens[i - 1].digits) continue;
    ++unequal;
    alike += tokens[i].digits.compare(0, 2, tokens[i - 1].digits, 0, 2) == 0 ? 1 : 0;
  }
  if (exponents >= 3) return "starts a table with numbers such as 4.1E+01: save them as integers";
  if (unequal >= 10 && 2 * alike > unequal)
    return "has groups that start alike, so their separator may end in digits";
  if (body.integer == 1 && body.digits[0] == '1' && tokens[body.at + 1].gap == ". ") {
    return "could start with an integer part or a list's number: remove that number, or the space after it";
  }
  if (body.integer != 0) return {};
  const Phrase first(tokens, body.at, layout.pattern);
  const bool alone = first.size == 1 || (tokens[body.at + 1].shape == "\t" && width != layout.pattern.group);
  const std::size_t second = first.size == 1 && body.end > body.at + 1
                                 ? Phrase(tokens, body.at + 1, layout.pattern).digits.size()
                                 : tokens[body.at + 1].digits.size();
  if (!fragment && alone && body.end > body.at + 1 && first.digits != "3" && tokens[body.at].digits != "3" &&
      width < kManyDigits && 2 * width < second && !first.captioned) {
    return "could be a title or the first digits: remove it, or join it to the digits after it";
  }
  return {};
}

}  // namespace

std::unique_ptr<Tokens> Layout::tokens(Source& source, const std::string& name) {
  std::unique_ptr<Tokens> tokens = scan(source, name, base, within_tags);
  for (LabelColumn& column : labels) tokens = without_labels(std::move(tokens), column);
  return tokens;
}

Layout settle_layout(const InputFile& input, ReadOptions options, const Layout& earlier) {
  // A short part shows too little of its own, so it starts from what the part before it has shown.
  Layout plan;
  plan.first_place = std::max<u64>(options.starts_at, 1);
  plan.within_tags = earlier.within_tags;
  plan.pattern = earlier.pattern;
  for (const LabelColumn& column : earlier.labels) {
    if (column.count == 0) continue;
    plan.labels.push_back(column);
    plan.labels.back().start.reset();
    plan.labels.back().count = 0;
  }
  Survey survey = survey_in(options.base != 0 ? options.base : 16, input, plan);
  if (options.base == 0 && !looks_hex(survey.body)) survey = survey_in(10, input, plan);

  Layout& layout = survey.layout;
  const Body& body = survey.body;
  Tokens& tokens = *survey.sample->tokens;
  if (body.digits.empty()) return layout;
  const Token& opening = tokens[body.at];
  const auto fail = [&](std::string_view cause) {
    throw InputError(
        fmt::format("{}, line {}: {} {}", input.name(), opening.line, quote(tokens, body.at), cause));
  };
  const std::string_view doubt = doubt_about_start(tokens, body, layout, options.starts_at != 0);
  if (!doubt.empty()) fail(doubt);
  const bool pointed = body.integer != 0 && body.end > body.at + 1;
  if (layout.first_place > 1 && pointed) {
    fail(fmt::format("starts a number, so it cannot stand at place {}", layout.first_place));
  }
  layout.opening = opening.offset;
  layout.first_digits = body.digits.substr(0, kLongestPhrase);
  if (pointed) layout.fraction = tokens[body.fraction].offset;

  // A dash that every row has is no sign, and nor is a list's, which a space follows.
  std::string_view before = opening.gap;
  const std::string_view lead = lead_of(opening.shape);
  if (before.ends_with('.') && !before.ends_with("..") && !pointed && !has_label(lead)) {
    before.remove_suffix(1);
    layout.fraction = opening.offset;
  }
  const bool range = (opening.gap == "-" && body.at != 0) || lead.ends_with(std::string{kLabel, '-'});
  const bool dash = (before.ends_with('-') && !before.ends_with("--") && !range) || lead.ends_with("=-");
  const bool repeats =
      layout.pattern.leads.contains(lead) || (!pointed && layout.pattern.separators.contains("-"));
  layout.negative = dash && !repeats && layout.first_place == 1;
  return layout;
}

}  // namespace pidigits::text
