//===- Lookups.h - Whether names still mean the same ------------*- C++ -*-===//
//
// The same text can mean something else among other declarations. It does not
// if all that it chose is visible in the plain order too, and nothing that it
// might have preferred comes earlier there than it did with the shared header.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_LOOKUPS_H
#define POOLTIDY_DRIVER_PARSE_LOOKUPS_H

#include "parse/Trace.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace pooltidy::parse {

/// A file of the project's chose a declaration from other files.
struct Choice {
  Hash User = 0;
  std::vector<Hash> Providers; ///< Any one of them will do.

  auto operator<=>(const Choice &) const = default;
};

/// A file uses or declares a name in some namespace.
struct NameInFile {
  Hash Name = 0; ///< A hash of the name, plus one of the namespace.
  Hash File = 0;
  Hash Entity = 0;
  uint64_t Offset = 0; ///< Only of a declaration.
  /// No code ahead of this file has the arguments to call it; 0 if any may.
  Hash Needs = 0;

  auto operator<=>(const NameInFile &) const = default;
};

/// A using-directive, which declares one namespace's names in another.
struct Directive {
  Hash File = 0;
  uint64_t Offset = 0;
  /// What that adds to the hash of each name; 0 if the names are not known.
  Hash Shift = 0;
};

/// An explicit specialisation that types or constants may rest on, which
/// changes what code means for whoever can name it.
struct Specialisation {
  Hash File = 0;
  /// For the template and each class in its arguments, the files that declare
  /// it.
  std::vector<std::vector<Hash>> Needs;

  auto operator<=>(const Specialisation &) const = default;
};

/// About the code that one run of Clang parsed itself. Names are sorted.
struct Lookups {
  std::vector<Choice> Choices;
  std::vector<NameInFile> Used, Declared;
  /// Those of the system's names that a using-directive could make rivals.
  std::vector<NameInFile> Offered;
  std::vector<Directive> Directives;
  std::vector<Specialisation> Specialisations;
  /// Files with facts that cannot be found again in a precompiled header.
  std::vector<Hash> Unshareable;
};

Lookups findLookups(clang::ASTContext &Context, clang::HeaderSearch &Headers);

/// Names the file of a position, and remembers it.
class FileNamer {
public:
  explicit FileNamer(const clang::SourceManager &Sources) : Sources(Sources) {}
  Hash operator()(clang::SourceLocation Loc);
  /// The sum of the file and the offset.
  Hash place(clang::SourceLocation Loc);

private:
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, Hash> Known;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_LOOKUPS_H
