//===- Frontend.cpp - Running Clang on one command ------------------------===//
//
// The shared header and its precompiled form exist only in memory.
//
//===----------------------------------------------------------------------===//

#include "parse/Frontend.h"
#include "settings/Paths.h"
#include "clang/Basic/Version.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"
#if CLANG_VERSION_MAJOR >= 22
#include "clang/Driver/CreateInvocationFromArgs.h"
#endif

using namespace clang;

namespace pooltidy::parse {

constexpr llvm::StringLiteral HeaderPath = "/pooltidy-shared.h";
constexpr llvm::StringLiteral PrecompiledPath = "/pooltidy-shared.pch";

Hash identify(StringRef AbsolutePath) {
  SmallString<256> Path(AbsolutePath);
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return store::hash(Path);
}

Hash identify(FileManager &Files, StringRef Name) {
  SmallString<256> Path(Name);
  Files.makeAbsolutePath(Path);
  // Each run of Clang asks again, and tidying a path costs more than hashing
  // it.
  static llvm::DenseMap<Hash, Hash> Tidied;
  Hash &Known = Tidied[store::hash(Path)];
  if (!Known)
    Known = identify(Path);
  return Known;
}

Hash identify(const SourceManager &Sources, FileID File) {
  const OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File);
  return Entry ? identify(Sources.getFileManager(), Entry->getName()) : 0;
}

bool isReplacedInput(const SourceManager &Sources) {
  return identify(Sources, Sources.getMainFileID()) == identify(HeaderPath);
}

namespace {

class ErrorRecorder : public DiagnosticConsumer {
public:
  explicit ErrorRecorder(Frontend &Owner) : Owner(Owner), Text(Owner.Errors) {
    Owner.Errors.clear();
    Owner.Culprits.clear();
    Owner.FirstError = {};
  }

  DiagnosticOptions &format() { return *Format; }

  void BeginSourceFile(const LangOptions &Language,
                       const Preprocessor *PP) override {
    Printer.BeginSourceFile(Language, PP);
  }
  void EndSourceFile() override { Printer.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    DiagnosticConsumer::HandleDiagnostic(Level, Info);
    Printer.HandleDiagnostic(Level, Info);
    if (Info.getLocation().isInvalid())
      return;
    const SourceManager &Sources = Info.getSourceManager();
    const auto [File, Offset] =
        Sources.getDecomposedExpansionLoc(Info.getLocation());
    if (Level >= DiagnosticsEngine::Error) {
      Owner.Culprits.push_back(identify(Sources, File));
      LacksCulprit = true;
      if (getNumErrors() == 1)
        Owner.FirstError = {Owner.Culprits.back(), Offset};
    }
    if (LacksCulprit && !Sources.isInSystemHeader(Info.getLocation())) {
      Owner.Culprits.back() = identify(Sources, File);
      LacksCulprit = false;
    }
  }

private:
  Frontend &Owner;
  llvm::raw_string_ostream Text;
#if CLANG_VERSION_MAJOR >= 21
  std::unique_ptr<DiagnosticOptions> Format{new DiagnosticOptions};
  TextDiagnosticPrinter Printer{Text, *Format};
#else
  IntrusiveRefCntPtr<DiagnosticOptions> Format{new DiagnosticOptions};
  TextDiagnosticPrinter Printer{Text, Format.get()};
#endif
  bool LacksCulprit = false;
};

/// No warning is shown, but after one `#pragma diagnostic` Clang would work out
/// for each whether it is enabled in its place.
class PragmaSilencer : public DependencyCollector {
  void attachToASTReader(ASTReader &) override {}
  void attachToPreprocessor(Preprocessor &PP) override {
    for (const StringRef Space : {"GCC", "clang"}) {
      auto *const Silent = new EmptyPragmaHandler("diagnostic");
      // This goes by the name.
      PP.RemovePragmaHandler(Space, Silent);
      PP.AddPragmaHandler(Space, Silent);
    }
  }
};

} // namespace

/// Where GCC keeps its own headers, such as <omp.h>; empty if it is not there.
static std::string findGccHeaders(ArrayRef<const char *> Arguments,
                                  DiagnosticsEngine &Diagnostics) {
  const bool WasQuiet = Diagnostics.getSuppressAllDiagnostics();
  Diagnostics.setSuppressAllDiagnostics(true);
  clang::driver::Driver Planner(
      Arguments.front(), llvm::sys::getDefaultTargetTriple(), Diagnostics);
  Planner.setCheckInputsExist(false);
  SmallVector<const char *> Checking(Arguments);
  Checking.insert(Checking.begin() + 1, "-fsyntax-only");
  const std::unique_ptr<clang::driver::Compilation> Plan(
      Planner.BuildCompilation(Checking));
  Diagnostics.setSuppressAllDiagnostics(WasQuiet);
  if (Plan)
    for (const std::string &Folder : Plan->getDefaultToolChain().getFilePaths())
      if (llvm::sys::fs::exists(Folder + "/include/stdint-gcc.h"))
        return absolutePath("include", Folder);
  return "";
}

Frontend::Frontend(const tooling::CompileCommand &Command, Snapshot &Files)
    : View(new RecordingFileSystem(Files, Command.Directory)) {
  ErrorRecorder Recorder(*this);
  // A flag that only another compiler accepts is no reason to give up.
  CreateInvocationOptions Lenient;
  Lenient.VFS = View;
  Lenient.RecoverOnError = true;
#if CLANG_VERSION_MAJOR >= 21
  Lenient.Diags = CompilerInstance::createDiagnostics(*View, Recorder.format(),
                                                      &Recorder, false);
#else
  Lenient.Diags =
      CompilerInstance::createDiagnostics(&Recorder.format(), &Recorder, false);
#endif
  std::vector<const char *> Arguments;
  Arguments.reserve(Command.CommandLine.size());
  for (const std::string &Argument : Command.CommandLine)
    Arguments.push_back(Argument.c_str());
  Invocation = createInvocation(Arguments, Lenient);
  if (!Invocation)
    return;
  HeaderSearchOptions &Search = Invocation->getHeaderSearchOpts();
  static llvm::StringMap<std::string> GccByFlags;
  const auto [Known, IsNew] = GccByFlags.try_emplace(
      llvm::join(ArrayRef(Command.CommandLine).drop_back(), " "));
  if (IsNew)
    Known->second = findGccHeaders(Arguments, *Lenient.Diags);
  if (const std::string &Gcc = Known->second;
      !Gcc.empty() && Search.UseStandardSystemIncludes) {
    Search.AddPath(Gcc, frontend::After, /*IsFramework=*/false,
                   /*IgnoreSysRoot=*/true);
    // Clang's would go on to GCC's of the same name, which it cannot read.
    View->hideTwins(Gcc, Search.ResourceDir + "/include");
  }
  // Otherwise __TIME__ would make each reading of a file differ.
  Invocation->getPreprocessorOpts().SourceDateEpoch = 0;
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ShowCarets = false; // "1 error generated."
}

void Frontend::replaceInput(const std::string &Text) {
  if (!Invocation)
    return;
  View->addFile(HeaderPath, Text);
  // One run should name every header that has to be left out.
  Invocation->getDiagnosticOpts().ErrorLimit = 0;
  FrontendInputFile &Input = Invocation->getFrontendOpts().Inputs.front();
  Input = FrontendInputFile(HeaderPath, Input.getKind());
}

void Frontend::preload(const std::string &Text, StringRef Bytes,
                       ArrayRef<std::string> Hidden) {
  if (!Invocation)
    return;
  View->addFile(HeaderPath, Text);
  View->addFile(PrecompiledPath, Bytes);
  PreprocessorOptions &Options = Invocation->getPreprocessorOpts();
  Options.ImplicitPCHInclude = PrecompiledPath;
  // Clang would go by time stamps; the contents have been compared.
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // They go first, so that the command's own definitions stand.
  for (const std::string &Name : Hidden)
    Options.Macros.emplace(Options.Macros.begin(), Name, /*IsUndef=*/true);
}

StringRef Frontend::textOf(StringRef Path) {
  const auto File = View->getBufferForFile(Path);
  return File ? (*File)->getBuffer() : "";
}

bool Frontend::run(FrontendAction &Action) {
  if (!Invocation)
    return false;
  ErrorRecorder Recorder(*this);
  auto Copy = std::make_shared<CompilerInvocation>(*Invocation);
#if CLANG_VERSION_MAJOR >= 22
  CompilerInstance Compiler(std::move(Copy));
  Compiler.createVirtualFileSystem(View, &Recorder);
  Compiler.createDiagnostics(&Recorder, false);
#else
  CompilerInstance Compiler;
  Compiler.setInvocation(std::move(Copy));
  Compiler.createDiagnostics(&Recorder, false);
  Compiler.createFileManager(createVFSFromCompilerInvocation(
      Compiler.getInvocation(), Compiler.getDiagnostics(), View));
#endif
  Compiler.addDependencyCollector(std::make_shared<PragmaSilencer>());
  return Compiler.ExecuteAction(Action);
}

} // namespace pooltidy::parse
