#include "formula/config.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <set>

#include "formula/located.hpp"

namespace pidigits {
namespace {

class ConfigParser {
 public:
  ConfigParser(std::string_view text, ConfigSyntax syntax)
      : rest_(text), json_(syntax == ConfigSyntax::json) {}

  Config value(int depth) {
    if (depth > kMaxNesting) fail(fmt::format("the file is nested more than {} deep", kMaxNesting));
    skip_space();
    Config config;
    config.line = line_;
    if (take('{')) {
      config.kind = Config::Kind::object;
      read_members(config, depth);
    } else if (take('[')) {
      config.kind = Config::Kind::array;
      while (!take(']')) {
        config.items.push_back(value(depth + 1));
        if (json_) take(',');
      }
    } else if (take('"')) {
      config.kind = Config::Kind::string;
      config.text = rest_of_string();
    } else {
      read_word(config);
    }
    return config;
  }

 private:
  void read_members(Config& object, int depth) {
    std::set<std::string> keys;
    while (!take('}')) {
      std::string key = json_ && take('"') ? rest_of_string() : word("a key or '}'");
      if (!keys.insert(key).second) fail(fmt::format("the key '{}' is given twice", key));
      if (!take(':')) expected(fmt::format("':' after '{}'", key));
      object.items.push_back(value(depth + 1));
      object.items.back().key = std::move(key);
      if (json_) take(',');
    }
  }

  void read_word(Config& config) {
    config.text = word("a value");
    if (config.text == "true" || config.text == "false" || config.text == "null") return;
    const char* end = config.text.data() + config.text.size();
    const auto [stop, error] = std::from_chars(config.text.data(), end, config.integer);
    if (stop != end) fail(fmt::format("'{}' is no integer, and a name needs quotes", config.text));
    if (error != std::errc{}) fail(fmt::format("{} is beyond the 64-bit integers", config.text));
    config.kind = Config::Kind::integer;
  }

  std::string word(std::string_view what) {
    constexpr std::size_t kLongest = 200;
    std::string text;
    const auto belongs = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
    };
    while (!rest_.empty() && belongs(rest_.front())) text += next();
    if (text.empty()) expected(what);
    if (text.size() > kLongest) fail(fmt::format("a word has over {} characters", kLongest));
    return text;
  }

  std::string rest_of_string() {
    const int opening_line = line_;
    std::string text;
    while (!rest_.empty()) {
      const char letter = next();
      if (letter == '"') return text;
      text += letter == '\\' && !rest_.empty() ? next() : letter;
    }
    line_ = opening_line;
    fail("a string is never closed");
  }

  // Lines may end in LF, CRLF or CR.
  char next() {
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    if (letter == '\n' || (letter == '\r' && !rest_.starts_with('\n'))) ++line_;
    return letter;
  }

  // Editors put a byte-order mark first, and web pages give no-break spaces.
  void skip_space() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//")) {
        rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
      } else if (rest_.starts_with("\xef\xbb\xbf") || rest_.starts_with("\xc2\xa0")) {
        rest_.remove_prefix(rest_.front() == '\xef' ? 3 : 2);
      } else if (std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
        next();
      } else {
        return;
      }
    }
  }

  bool take(char wanted) {
    skip_space();
    return rest_.starts_with(wanted) && next() == wanted;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(fmt::format("line {}: {}", line_, cause));
  }

  [[noreturn]] void expected(std::string_view what) const {
    if (rest_.empty()) fail(fmt::format("the file is cut short: expected {}", what));
    const char found = rest_.front();
    if (std::isprint(static_cast<unsigned char>(found)) == 0)
      fail(fmt::format("expected {}, and found a character that is not plain ASCII", what));
    fail(fmt::format("expected {}, and found '{}'{}", what, found,
                     !json_ && (found == ',' || found == '"')
                         ? " (JSON's commas and quoted keys need a file named .json)"
                         : ""));
  }

  std::string_view rest_;
  bool json_;
  int line_ = 1;
};

}  // namespace

const Config* Config::find(std::string_view wanted) const {
  const auto found = std::ranges::find(items, wanted, &Config::key);
  return kind != Kind::object || found == items.end() ? nullptr : &*found;
}

std::string Config::where() const { return fmt::format("line {}", line); }

std::string Config::canonical() const {
  if (kind == Kind::integer) return std::to_string(integer);
  if (kind == Kind::string || kind == Kind::word) return '"' + text + '"';
  std::string result = "(";
  for (const Config& item : items) result += item.key + ':' + item.canonical();
  return result + ')';
}

Config parse_config(std::string_view text, ConfigSyntax syntax) {
  return ConfigParser(text, syntax).value(0);
}

}  // namespace pidigits
