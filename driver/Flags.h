//===- Flags.h - Command lines for analysis ---------------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_FLAGS_H
#define POOLTIDY_DRIVER_FLAGS_H

#include "clang/Tooling/CompilationDatabase.h"

namespace pooltidy {

enum class SourceKind { Code, Cuda, Hip, Header, Other };

/// What the command compiles. Code is C or C++; assembly, say, is Other.
SourceKind classify(const clang::tooling::CompileCommand &Command);

/// Meson names only the precompiled form of a header, which is of no use here.
/// Makes \p User include the file that \p Header precompiles instead.
void includeOriginal(const clang::tooling::CompileCommand &Header,
                     clang::tooling::CompileCommand &User);

/// Drops the flags that write files, need a build's products, belong to another
/// compiler or match a glob in \p Removed, and adds \p Extra and those for
/// analysis. In the result, Directory, Filename and Output are absolute, and
/// the file is the last argument.
clang::tooling::CompileCommand
prepareCommand(const clang::tooling::CompileCommand &Command,
               llvm::ArrayRef<std::string> Extra,
               llvm::ArrayRef<std::string> Removed);

/// Makes \p Prepared read no more than the build's compiler need have: no code
/// that is for analysers alone, and no template that is not instantiated.
clang::tooling::CompileCommand asBuilt(clang::tooling::CompileCommand Prepared);

/// \p Prepared less the flags in which the targets of one project differ, and
/// whose effect preprocessing shows: macros, search paths and those for
/// linking.
clang::tooling::CompileCommand
withoutTargetFlags(const clang::tooling::CompileCommand &Prepared);

/// Makes \p Into search for headers, last, wherever \p From does.
void addSearchPaths(const clang::tooling::CompileCommand &From,
                    clang::tooling::CompileCommand &Into);

/// The flags that prepareCommand() dropped because Clang does not know them.
llvm::SmallVector<llvm::StringRef>
unknownFlags(const clang::tooling::CompileCommand &Prepared);

/// Whether \p Prepared reads the host's part of a CUDA or HIP file.
bool isHostPart(const clang::tooling::CompileCommand &Prepared);

/// What a file is, to go by its name alone.
enum class FileKind { Source, Header, Fragment, Other };
FileKind kindOfFile(llvm::StringRef Path);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_FLAGS_H
