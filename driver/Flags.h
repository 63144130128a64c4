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
