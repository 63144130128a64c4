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
  Hash Name = 0; ///< 0 for a using-directive, which may bring any name.
  Hash File = 0;
  Hash Entity = 0;
  uint64_t Offset = 0; ///< Only of a declaration.

  auto operator<=>(const NameInFile &) const = default;
};

/// An explicit specialisation of a function or a member, which changes what
/// code means for whoever can name it.
struct Specialisation {
  Hash File = 0;
  /// For the template and each class in its arguments, the files that declare
  /// it.
  std::vector<std::vector<Hash>> Needs;

  auto operator<=>(const Specialisation &) const = default;
};

/// About the code that one run of Clang parsed itself. Each list is sorted.
struct Lookups {
  std::vector<Choice> Choices;
  std::vector<NameInFile> Used, Declared;
  std::vector<Specialisation> Specialisations;
  /// Files with facts that cannot be found again in a precompiled header.
  std::vector<Hash> Unshareable;
};

/// Why a file cannot share a header. It has no Reason if it can.
struct Doubt {
  std::string Reason;
  /// The file that the header should have left out, if that is known.
  Hash Culprit = 0;

  explicit operator bool() const { return !Reason.empty(); }
};

Lookups findLookups(clang::ASTContext &Context, clang::HeaderSearch &Headers);

/// Why \p Part, which is the shared header's \p Precompiled or what was parsed
/// after it, may mean something else in the \p Plain order.
Doubt doubtAbout(const Lookups &Part, const Lookups &Precompiled,
                 const TraceIndex &Plain, const TraceIndex &Shared);

/// Names the file of a position, and remembers it.
class FileNamer {
public:
  explicit FileNamer(const clang::SourceManager &Sources) : Sources(Sources) {}
  Hash operator()(clang::SourceLocation Loc);

private:
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, Hash> Known;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_LOOKUPS_H
