#include "cli/manual/manual.hpp"

namespace pidigits::manual {
namespace {

constexpr const char* kDescription = R"(.SH DESCRIPTION
.B pidigits
.I N
writes "3.", exactly
.I N
truncated digits of pi, and a newline.
With \fB\-\-constant\fR or \fB\-\-formula\fR it writes another number, with its sign and its whole integer part.
Place 1 is the first digit after the point, in either base.
The digits are checked before they are written, and an output file appears whole or not at all.
.PP
Results go to standard output; progress and the closing summary go to standard error.
A device that is named is never replaced by another;
.B auto
takes whichever finishes sooner.
)";

constexpr const char* kEnd = R"(.SH EXIT STATUS
.TP
0
Done, and every check that ran passed.
.TP
1
Wrong digits, a failed check, or no match for a search.
.TP
2
Bad usage, or input that cannot be read as digits.
.TP
3
No such device, or not enough memory.
.TP
4
A file could not be opened or written.
.TP
128+n
Stopped by signal n.
.SH ENVIRONMENT
.TP
.B OMP_NUM_THREADS
The default for \fB\-\-threads\fR.
.TP
.B CUDA_VISIBLE_DEVICES
The CUDA cards that may be used.
.TP
.B XDG_CACHE_HOME
Where compiled OpenCL kernels are kept, in a folder
.IR pidigits .
.SH SEE ALSO
The longer manual is installed in
.IR share/doc/pidigits ;
begin with
.IR usage.md .
)";

// Text that roff takes literally, even at the start of a line, and that can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char character : text) {
    switch (character) {
      case '\\':
        escaped += "\\e";
        break;
      case '-':
        escaped += "\\-";
        break;
      case '\'':
        escaped += "\\(aq";
        break;
      case '^':
        escaped += "\\(ha";
        break;
      default:
        escaped += character;
    }
  }
  return escaped;
}

std::string heading(const Argument& argument) {
  std::vector<std::string> parts;
  if (!argument.names.empty()) parts.push_back("\\fB" + roff(join(argument.names, ", ")) + "\\fR");
  if (argument.value != Value::none) parts.push_back("\\fI" + roff(argument.placeholder) + "\\fR");
  return join(parts) + (argument.repeated ? "..." : "");
}

void write_synopsis(std::ostream& out, const Page& page) {
  out << ".B " << roff(page.path) << '\n';
  for (const Argument& argument : page.arguments) {
    if (argument.required || argument.names.empty()) out << heading(argument) << '\n';
  }
  out << "[\\fIOPTION\\fR]...\n.br\n";
}

void write_details(std::ostream& out, const Page& page) {
  for (const Argument& argument : page.arguments) {
    out << ".TP\n" << heading(argument) << '\n' << roff(argument.help) << '\n';
  }
  if (page.command.examples.empty()) return;
  out << ".PP\nExamples:\n.RS 2\n.EX\n";
  for (const std::string& example : page.command.examples) out << roff(example) << '\n';
  out << ".EE\n.RE\n";
}

}  // namespace

void write_man(std::ostream& out, const Pages& pages) {
  const Page& root = pages.front();
  out << ".TH PIDIGITS 1 \"\" \"pidigits " PIDIGITS_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
      << ".SH NAME\n"
      << root.path << " \\- " << root.command.summary << "\n.SH SYNOPSIS\n";
  for (const Page& page : pages) {
    if (page.command.action) write_synopsis(out, page);
  }
  out << kDescription << ".SH OPTIONS\n";
  write_details(out, root);
  out << ".SH COMMANDS\n";
  for (auto page = pages.begin() + 1; page != pages.end(); ++page) {
    out << ".SS " << roff(page->path) << '\n' << roff(page->command.summary) << '\n';
    write_details(out, *page);
  }
  out << kEnd;
}

}  // namespace pidigits::manual
