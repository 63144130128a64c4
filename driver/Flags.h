//===- Flags.h - Command lines for analysis ---------------------*- C++ -*-===//

#ifndef POOLTIDY_DRIVER_FLAGS_H
#define POOLTIDY_DRIVER_FLAGS_H

#include "clang/Tooling/CompilationDatabase.h"

namespace pooltidy {

enum class SourceKind { Code, Header, Other };

/// What the command compiles. Code is C or C++; assembly, say, is Other.
SourceKind classify(const clang::tooling::CompileCommand &Command);

/// Meson names only the precompiled form of a header, which is of no use here.
/// Makes \p User include the file that \p Header precompiles instead.
void includeOriginal(const clang::tooling::CompileCommand &Header,
                     clang::tooling::CompileCommand &User);

/// Drops the flags that write files, need a build's products or belong to
/// another compiler, and adds those for analysis. In the result, Directory,
/// Filename and Output are absolute, and the file is the last argument.
clang::tooling::CompileCommand
prepareCommand(const clang::tooling::CompileCommand &Command);

} // namespace pooltidy

#endif // POOLTIDY_DRIVER_FLAGS_H
