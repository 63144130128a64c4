//===- Parse.cpp - From compile commands to facts, in parallel ------------===//

#include "Parse.h"
#include "extract/Extract.h"
#include "settings/Paths.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/Stack.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/ThreadPool.h"
#include <mutex>

using namespace clang;
using tooling::CompileCommand;

namespace pooltidy {
namespace {

class ExtractAction : public ASTFrontendAction {
public:
  std::optional<facts::Unit> Facts;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    if (!Compiler.getDiagnostics().hasErrorOccurred())
      Facts = extract(Compiler.getASTContext());
  }
};

class AllIncludes : public DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

} // namespace

static ParsedFile parseFile(const CompileCommand &Command,
                            const ParseOptions &Options) {
  ParsedFile Result;
  llvm::raw_string_ostream Errors(Result.Errors);
  DiagnosticOptions Format;
  TextDiagnosticPrinter Printer(Errors, Format);

  // This file system has a working directory of its own.
  const IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files(
      llvm::vfs::createPhysicalFileSystem());
  Files->setCurrentWorkingDirectory(Command.Directory);

  // A flag that only another compiler accepts is no reason to give up.
  CreateInvocationOptions Lenient;
  Lenient.VFS = Files;
  Lenient.RecoverOnError = true;
  Lenient.Diags =
      CompilerInstance::createDiagnostics(*Files, Format, &Printer, false);
  std::vector<const char *> Arguments;
  Arguments.reserve(Command.CommandLine.size());
  for (const std::string &Argument : Command.CommandLine)
    Arguments.push_back(Argument.c_str());
  std::shared_ptr<CompilerInvocation> Invocation =
      createInvocation(Arguments, Lenient);
  if (!Invocation)
    return Result;
  Printer.clear();
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ShowCarets = false; // "1 error generated."
  for (const auto &[Path, Text] : Options.Unsaved)
    Invocation->getPreprocessorOpts().addRemappedFile(
        Path, llvm::MemoryBuffer::getMemBuffer(Text, Path).release());

  CompilerInstance Compiler(std::move(Invocation));
  Compiler.createVirtualFileSystem(Files, &Printer);
  Compiler.createDiagnostics(&Printer, false);
  const auto Includes = std::make_shared<AllIncludes>();
  Compiler.addDependencyCollector(Includes);
  ExtractAction Action;
  Compiler.ExecuteAction(Action);

  Result.Facts = std::move(Action.Facts);
  for (const std::string &Path : Includes->getDependencies())
    Result.Reads.push_back(absolutePath(Path, Command.Directory));
  return Result;
}

std::vector<ParsedFile> parseFiles(ArrayRef<CompileCommand> Commands,
                                   const ParseOptions &Options) {
  std::vector<ParsedFile> Results(Commands.size());
  std::mutex ProgressLock;
  size_t Done = 0;
  llvm::DefaultThreadPool Workers(llvm::hardware_concurrency(Options.Jobs));
  for (size_t I = 0; I != Commands.size(); ++I)
    Workers.async([&, I] {
      if (Options.Cancelled && *Options.Cancelled)
        return;
      noteBottomOfStack();
      Results[I] = parseFile(Commands[I], Options);
      const std::scoped_lock Lock(ProgressLock);
      if (Options.Progress)
        Options.Progress(++Done, Commands.size());
    });
  Workers.wait();
  return Results;
}

} // namespace pooltidy
