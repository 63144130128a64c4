//===- Flags.cpp - From a build's command line to one for analysis --------===//

#include "Flags.h"
#include "Installation.h"
#include "compat/DriverOptions.h"
#include "settings/Paths.h"
#include "clang/Driver/Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;
using clang::getDriverOptTable;
using clang::tooling::CompileCommand;
namespace types = clang::driver::types;

namespace pooltidy {

constexpr StringLiteral HostPartMark = "-DPOOLTIDY_DETAIL_HOST_PART";
constexpr StringLiteral AnalyserMark = "-D__clang_analyzer__";

static bool isForClangCl(const CompileCommand &Command) {
  return is_contained(Command.CommandLine, "--driver-mode=cl");
}

/// The result refers to \p Words.
static opt::InputArgList parseArguments(const CompileCommand &Command,
                                        ArrayRef<std::string> Words) {
  SmallVector<const char *> Arguments;
  // The source is dropped anyway, and its path may look like an option.
  for (const std::string &Word : Words)
    if (Word != Command.Filename)
      Arguments.push_back(Word.c_str());
  unsigned MissingIndex = 0, MissingCount = 0;
  return getDriverOptTable().ParseArgs(
      Arguments, MissingIndex, MissingCount,
      opt::Visibility(isForClangCl(Command) ? CLOption : ClangOption));
}

/// Intel's compilers use -x for a processor too.
static bool namesLanguage(const opt::Arg &Argument) {
  return Argument.getValue() == StringRef("none") ||
         types::lookupTypeForTypeSpecifier(Argument.getValue()) !=
             types::TY_INVALID;
}

static types::ID typeByName(StringRef Path) {
  return types::lookupTypeForExtension(sys::path::extension(Path).ltrim('.'));
}

SourceKind classify(const CompileCommand &Command) {
  // Parsing is slow, and few commands name a language.
  const bool MayNameOne =
      isForClangCl(Command) ||
      any_of(Command.CommandLine, [](StringRef Argument) {
        return Argument.starts_with("-x") || Argument.starts_with("--language");
      });
  const opt::InputArgList Arguments =
      MayNameOne
          ? parseArguments(Command, ArrayRef(Command.CommandLine).drop_front())
          : opt::InputArgList();
  if (Arguments.hasArg(OPT__SLASH_TP, OPT__SLASH_Tp, OPT__SLASH_TC,
                       OPT__SLASH_Tc))
    return SourceKind::Code;
  types::ID Type = typeByName(Command.Filename);
  for (const opt::Arg *Language : Arguments.filtered(OPT_x))
    if (namesLanguage(*Language) && Language->getValue() != StringRef("none"))
      Type = types::lookupTypeForTypeSpecifier(Language->getValue());
  switch (Type) {
  case types::TY_C:
  case types::TY_CXX:
  case types::TY_CXXModule:
  case types::TY_PP_C:
  case types::TY_PP_CXX:
    return SourceKind::Code;
  case types::TY_CUDA:
    return SourceKind::Cuda;
  case types::TY_HIP:
    return SourceKind::Hip;
  case types::TY_CHeader:
  case types::TY_CXXHeader:
    return SourceKind::Header;
  default:
    return SourceKind::Other;
  }
}

FileKind kindOfFile(StringRef Path) {
  const StringRef Extension = sys::path::extension(Path);
  if (is_contained({".h++", ".ipp", ".tpp", ".tcc", ".txx", ".inl"}, Extension))
    return FileKind::Header;
  // Other languages have these too.
  if (is_contained({".inc", ".def", ".cu", ".cuh", ".hip"}, Extension))
    return FileKind::Fragment;
  const types::ID Type = typeByName(Path);
  if (is_contained({types::TY_C, types::TY_CXX, types::TY_CXXModule}, Type))
    return FileKind::Source;
  return is_contained({types::TY_CHeader, types::TY_CXXHeader}, Type)
             ? FileKind::Header
             : FileKind::Other;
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
      OPT_include_pch,
      // The same, as clang-cl spells them.
      OPT__SLASH_Fo, OPT__SLASH_o, OPT__SLASH_link, OPT__SLASH_Tp,
      OPT__SLASH_Tc, OPT__SLASH_showIncludes, OPT__SLASH_Yc, OPT__SLASH_Yu,
      OPT__SLASH_Fp};
  const opt::Option &Flag = Argument.getOption();
  // This spelling of -MD would overwrite the build's own dependency file.
  if (Flag.matches(OPT_Wp_COMMA) && Argument.getNumValues() != 0)
    return StringRef(Argument.getValue()).starts_with("-M");
  if (Flag.matches(OPT_x))
    return !namesLanguage(Argument);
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

static bool isRemoved(const opt::Arg &Argument, const opt::ArgList &All,
                      ArrayRef<std::string> Globs) {
  if (Globs.empty())
    return false;
  const opt::Arg &Written =
      Argument.getAlias() ? *Argument.getAlias() : Argument;
  const std::string Values = join(Written.getValues(), ",");
  const std::string Spellings[] = {
      All.getArgString(Written.getIndex()),
      (Written.getSpelling() + Values).str(),
      (Written.getSpelling() + " " + Values).str()};
  return any_of(Globs, [&](StringRef Glob) {
    const GlobPattern Pattern = cantFail(GlobPattern::create(Glob));
    return any_of(Spellings,
                  [&](StringRef Each) { return Pattern.match(Each); });
  });
}

/// Spells nvcc's flags for the preprocessor and for the host as Clang does.
static std::vector<std::string> fromNvcc(ArrayRef<std::string> Words) {
  static const StringMap<StringRef> Synonyms = {
      {"--include-path", "-I"},   {"--define-macro", "-D"},
      {"--undefine-macro", "-U"}, {"--pre-include", "-include"},
      {"-isystem", "-isystem"},   {"--system-include", "-isystem"},
      {"-std", "--std"},          {"-Xcompiler", ""},
      {"--compiler-options", ""}};
  std::vector<std::string> Result;
  for (; !Words.empty(); Words = Words.drop_front()) {
    auto [Name, Values] = StringRef(Words.front()).split('=');
    const auto Known = Synonyms.find(Name);
    if (Known == Synonyms.end()) {
      Result.push_back(Words.front());
      continue;
    }
    if (Values.empty() && Words.size() > 1)
      Values = (Words = Words.drop_front()).front();
    SmallVector<StringRef> Parts;
    SplitString(Values, Parts, Known->second.empty() ? ", " : ",");
    for (const StringRef Value : Parts) {
      if (!Known->second.empty())
        Result.push_back(Known->second.str());
      Result.push_back(Value.str());
    }
  }
  return Result;
}

/// With the toolkit's headers Clang reads CUDA itself. Otherwise the file is
/// read as C++, which does for one that launches no kernel.
static std::vector<std::string> hostPartFlags(SourceKind Kind,
                                              StringRef Compiler) {
  const StringRef Toolkit =
      sys::path::parent_path(sys::path::parent_path(Compiler));
  if (Kind == SourceKind::Cuda && !Toolkit.empty() &&
      sys::fs::exists(Toolkit + "/include/cuda_runtime.h"))
    return {HostPartMark.str(), "-xcuda", "--cuda-host-only", "-nocudalib",
            ("--cuda-path=" + Toolkit).str()};
  std::vector<std::string> Flags{HostPartMark.str(), "-xc++"};
  for (const StringRef Qualifier :
       {"host", "device", "global", "shared", "constant", "managed"})
    Flags.push_back(("-D__" + Qualifier + "__=").str());
  if (Kind == SourceKind::Hip)
    Flags.emplace_back("-D__HIP_PLATFORM_AMD__");
  return Flags;
}

static bool isForHost(const opt::Option &Flag) {
  return !Flag.matches(OPT_x) &&
         (Flag.matches(OPT_Preprocessor_Group) || Flag.matches(OPT_std_EQ) ||
          Flag.matches(OPT_include) || Flag.matches(OPT_pthread) ||
          Flag.matches(OPT_f_Group) || Flag.matches(OPT__sysroot_EQ));
}

CompileCommand asBuilt(CompileCommand Prepared) {
  std::vector<std::string> &Line = Prepared.CommandLine;
  Line.insert(find(reverse(Line), AnalyserMark).base(),
              {"-U__clang_analyzer__", "-DPOOLTIDY_DETAIL_ANALYSIS", "-Xclang",
               "-fdelayed-template-parsing"});
  return Prepared;
}

/// In a prepared command, the value of each of these is the next word.
static bool namesSearchPath(StringRef Flag) {
  return is_contained({"-I", "-isystem", "-iquote"}, Flag);
}

CompileCommand withoutTargetFlags(const CompileCommand &Prepared) {
  CompileCommand Result = Prepared;
  if (isForClangCl(Prepared))
    return Result;
  Result.CommandLine.clear();
  for (ArrayRef Rest = Prepared.CommandLine; !Rest.empty();
       Rest = Rest.drop_front())
    if (const StringRef Flag = Rest.front();
        Rest.size() > 2 && (Flag == "-D" || namesSearchPath(Flag)))
      Rest = Rest.drop_front();
    else if (!Flag.starts_with_insensitive("-fpi") &&
             !Flag.starts_with("-fvisibility"))
      Result.CommandLine.push_back(Flag.str());
  return Result;
}

void addSearchPaths(const CompileCommand &From, CompileCommand &Into) {
  std::vector<std::string> &Line = Into.CommandLine;
  for (const auto [Flag, Value] :
       zip(From.CommandLine, drop_begin(From.CommandLine))) {
    if (!namesSearchPath(Flag) ||
        (From.Directory == Into.Directory && is_contained(Line, Value)))
      continue;
    const std::string Folder = absolutePath(Value, From.Directory);
    if (!isForClangCl(Into) && !is_contained(Line, Folder))
      Line.insert(Line.end() - 1, {Flag, Folder});
  }
}

bool isHostPart(const CompileCommand &Prepared) {
  return is_contained(Prepared.CommandLine, HostPartMark);
}

SmallVector<StringRef> unknownFlags(const CompileCommand &Prepared) {
  SmallVector<StringRef> Flags;
  SplitString(Prepared.Heuristic, Flags, "\n");
  return Flags;
}

CompileCommand prepareCommand(const CompileCommand &Command,
                              ArrayRef<std::string> Extra,
                              ArrayRef<std::string> Removed) {
  const SourceKind Kind = classify(Command);
  const bool IsCl = isForClangCl(Command);
  const bool HasDevice = Kind == SourceKind::Cuda || Kind == SourceKind::Hip;
  const ArrayRef<std::string> Given =
      ArrayRef(Command.CommandLine).drop_front();
  const std::vector<std::string> Words =
      Kind == SourceKind::Cuda ? fromNvcc(Given) : Given.vec();
  const opt::InputArgList Arguments = parseArguments(Command, Words);

  CompileCommand Result;
  opt::ArgStringList Kept;
  unsigned ToDrop = 0;
  for (const opt::Arg *Argument : Arguments) {
    const opt::Option &Flag = Argument->getOption();
    if (Flag.matches(OPT_Xclang) && ToDrop == 0)
      ToDrop = droppedFrontendValues(Argument->getValue());
    if (Flag.matches(OPT_Xclang) && ToDrop != 0)
      --ToDrop;
    else if (isRemoved(*Argument, Arguments, Removed))
      continue;
    else if (Flag.matches(OPT_UNKNOWN) ||
             (Flag.matches(OPT_x) && isDropped(*Argument)))
      Result.Heuristic += Argument->getAsString(Arguments) + '\n';
    else if (!isDropped(*Argument) && (!HasDevice || isForHost(Flag)))
      // clang-cl does not take the flags that its own stand for.
      (IsCl && Argument->getAlias() ? Argument->getAlias() : Argument)
          ->render(Arguments, Kept);
  }
  if (Arguments.hasArg(OPT__SLASH_Tp, OPT__SLASH_Tc))
    Kept.push_back(Arguments.hasArg(OPT__SLASH_Tp) ? "/TP" : "/TC");

  Result.Directory = absolutePath(Command.Directory);
  Result.Filename = absolutePath(Command.Filename, Result.Directory);
  const opt::Arg *Output =
      Arguments.getLastArg(OPT_o, OPT__SLASH_Fo, OPT__SLASH_o);
  Result.Output = absolutePath(Output                   ? Output->getValue()
                               : Command.Output.empty() ? "a.o"
                                                        : Command.Output,
                               Result.Directory);
  std::vector<std::string> &Line = Result.CommandLine;
  Line = {Command.CommandLine.front()};
  if (HasDevice)
    append_range(Line, hostPartFlags(Kind, Line.front()));
  append_range(Line, Kept);
  append_range(Line, Extra);
  // GCC accepts some code that Clang makes an error of.
  Line.insert(Line.end(),
              {"-w", "-Wno-everything", AnalyserMark.str(),
               "-resource-dir=" + clangResourceDirectory(),
               (IsCl ? "/imsvc" : "-idirafter") + includeDirectory()});
  if (IsCl)
    Line.emplace_back("--");
  Line.push_back(Result.Filename);
  return Result;
}

} // namespace pooltidy
