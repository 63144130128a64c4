//===- Frontend.h - Running Clang on one command ----------------*- C++ -*-===//
//
// Hides how a compiler is set up, which differs between Clang's versions.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_FRONTEND_H
#define POOLTIDY_DRIVER_PARSE_FRONTEND_H

#include "parse/Snapshot.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace clang {
class CompilerInvocation;
class FileManager;
class FrontendAction;
} // namespace clang

namespace pooltidy::parse {

/// Names a file alike in every run of Clang; 0 for a buffer that is no file.
Hash identify(const clang::SourceManager &Sources, clang::FileID File);
Hash identify(clang::FileManager &Files, llvm::StringRef Name);
Hash identify(llvm::StringRef AbsolutePath);

/// Whether the main file is the one that Frontend::replaceInput() gave.
bool isReplacedInput(const clang::SourceManager &Sources);

class Frontend {
public:
  Frontend(const clang::tooling::CompileCommand &Command, Snapshot &Files);

  /// Compiles \p Text, a header, in place of the command's file. Here and
  /// below, the arguments must outlive the runs.
  void replaceInput(const std::string &Text);
  /// Starts from \p Bytes, which were precompiled from the header \p Text, but
  /// without its \p Hidden macros.
  void preload(const std::string &Text, llvm::StringRef Bytes,
               llvm::ArrayRef<std::string> Hidden);

  /// Whether it ran without errors.
  bool run(clang::FrontendAction &Action);

  /// Empty if it cannot be read. It lasts as long as the snapshot.
  llvm::StringRef textOf(llvm::StringRef Path);

  std::vector<Dependency> dependencies() const { return View->dependencies(); }

  /// Those of the last run, in Clang's format.
  std::string Errors;
  /// For each error, the first file outside the system's that it mentions, or
  /// else the one that it is in.
  std::vector<Hash> Culprits;
  /// The file and the offset of the first one.
  std::pair<Hash, unsigned> FirstError;

private:
  llvm::IntrusiveRefCntPtr<RecordingFileSystem> View;
  /// Null if the command makes no sense to Clang.
  std::shared_ptr<clang::CompilerInvocation> Invocation;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_FRONTEND_H
