//===- Flags.cpp - From a build's command line to one for analysis --------===//

#include "Flags.h"
#include "Installation.h"
#include "compat/DriverOptions.h"
#include "settings/Paths.h"
#include "clang/Driver/Types.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;
using clang::getDriverOptTable;
using clang::tooling::CompileCommand;
namespace types = clang::driver::types;

namespace pooltidy {

/// The result refers to \p Command.
static opt::InputArgList parseArguments(const CompileCommand &Command) {
  SmallVector<const char *> Arguments;
  for (const std::string &Argument : drop_begin(Command.CommandLine))
    Arguments.push_back(Argument.c_str());
  // The source is dropped anyway, and a path is tried against every option.
  if (!Arguments.empty() && Arguments.back() == Command.Filename)
    Arguments.pop_back();
  unsigned MissingIndex = 0, MissingCount = 0;
  return getDriverOptTable().ParseArgs(Arguments, MissingIndex, MissingCount,
                                       opt::Visibility(ClangOption));
}

SourceKind classify(const CompileCommand &Command) {
  // Parsing is slow, and few commands name a language.
  const bool MayNameOne = any_of(Command.CommandLine, [](StringRef Argument) {
    return Argument.starts_with("-x") || Argument.starts_with("--language");
  });
  const opt::InputArgList Arguments =
      MayNameOne ? parseArguments(Command) : opt::InputArgList();
  const opt::Arg *Language = Arguments.getLastArg(OPT_x);
  switch (Language && Language->getValue() != StringRef("none")
              ? types::lookupTypeForTypeSpecifier(Language->getValue())
              : types::lookupTypeForExtension(
                    sys::path::extension(Command.Filename).ltrim('.'))) {
  case types::TY_C:
  case types::TY_CXX:
  case types::TY_CXXModule:
    return SourceKind::Code;
  case types::TY_CHeader:
  case types::TY_CXXHeader:
    return SourceKind::Header;
  default:
    return SourceKind::Other;
  }
}

void includeOriginal(const CompileCommand &Header, CompileCommand &User) {
  using sys::path::parent_path;
  if (parent_path(Header.Output) != parent_path(User.Output))
    return;
  for (auto [Flag, Value] : zip(User.CommandLine, drop_begin(User.CommandLine)))
    if ((Flag == "-include" && Value == sys::path::filename(Header.Filename)) ||
        (Flag == "-include-pch" && Value == Header.Output)) {
      Flag = "-include";
      Value = absolutePath(Header.Filename, Header.Directory);
    }
}

static bool isDropped(const opt::Arg &Argument) {
  static constexpr ID Dropped[] = {
      // What to read, do and write.
      OPT_INPUT, OPT__DASH_DASH, OPT_Action_Group, OPT_o, OPT_M_Group,
      OPT_save_temps_EQ, OPT__serialize_diags, OPT_ftime_trace,
      OPT_ftime_trace_EQ, OPT_fplugin_EQ,
      // What only shapes diagnostics or object code.
      OPT_UNKNOWN, OPT_W_Group, OPT_pedantic_Group, OPT_DebugInfo_Group,
      OPT_flto_EQ, OPT_mtune_EQ, OPT_mfpmath_EQ, OPT_fdiagnostics_format_EQ,
      OPT_fprofile_use_EQ, OPT_fprofile_instr_use_EQ,
      // A precompiled header suits only the compiler that made it.
      OPT_include_pch};
  const opt::Option &Flag = Argument.getOption();
  // This spelling of -MD would overwrite the build's own dependency file.
  if (Flag.matches(OPT_Wp_COMMA) && Argument.getNumValues() != 0)
    return StringRef(Argument.getValue()).starts_with("-M");
  return Flag.hasFlag(Unsupported) ||
         any_of(Dropped, [&](ID Id) { return Flag.matches(Id); });
}

/// How many values of -Xclang to drop, from \p Value on.
static unsigned droppedFrontendValues(StringRef Value) {
  return Value == "-include-pch" || Value == "-load" || Value == "-plugin" ||
                 Value == "-add-plugin" || Value.starts_with("-plugin-arg-")
             ? 2
             : 0;
}

CompileCommand prepareCommand(const CompileCommand &Command) {
  const opt::InputArgList Arguments = parseArguments(Command);
  opt::ArgStringList Kept;
  unsigned ToDrop = 0;
  for (const opt::Arg *Argument : Arguments) {
    const opt::Option &Flag = Argument->getOption();
    if (Flag.matches(OPT_Xclang) && ToDrop == 0)
      ToDrop = droppedFrontendValues(Argument->getValue());
    if (Flag.matches(OPT_Xclang) && ToDrop != 0)
      --ToDrop;
    else if (!isDropped(*Argument))
      Argument->render(Arguments, Kept);
  }

  CompileCommand Result;
  Result.Directory = absolutePath(Command.Directory);
  Result.Filename = absolutePath(Command.Filename, Result.Directory);
  Result.Output = absolutePath(
      Arguments.getLastArgValue(OPT_o, Command.Output.empty()
                                           ? StringRef("a.o")
                                           : StringRef(Command.Output)),
      Result.Directory);
  Result.CommandLine = {Command.CommandLine.front()};
  append_range(Result.CommandLine, Kept);
  append_range(Result.CommandLine,
               std::initializer_list<std::string>{
                   // GCC accepts some code that Clang makes an error of.
                   "-w", "-Wno-everything", "-D__clang_analyzer__",
                   "-resource-dir=" + clangResourceDirectory(),
                   "-idirafter" + includeDirectory(), Result.Filename});
  return Result;
}

} // namespace pooltidy
