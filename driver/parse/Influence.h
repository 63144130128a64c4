//===- Influence.h - What a project does to a system header -----*- C++ -*-===//
//
// A system header's tokens are not compared. Its text stands for the project's
// macros that it names, where they are in force and in the parts that it reads.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_DRIVER_PARSE_INFLUENCE_H
#define POOLTIDY_DRIVER_PARSE_INFLUENCE_H

#include "parse/Snapshot.h"
#include "llvm/ADT/DenseMap.h"

namespace pooltidy::parse {

inline Hash mix(Hash Sum, Hash Next) {
  return (llvm::rotl(Sum, 23) ^ Next) * 0x9e3779b97f4a7c15;
}

/// Set in the hash of a macro's definition if it has parameters.
constexpr Hash FunctionLike = 1;

/// On one reading of one header. Places are offsets into it.
class Influence {
public:
  Influence() = default;
  /// \p Macros are as in Trace.
  Influence(llvm::StringRef Source, const llvm::DenseMap<Hash, Hash> &Macros);

  /// Whether there is any macro whose influence is still open.
  bool isOpen() const { return !Mentioned.empty(); }

  /// The preprocessor has tested or expanded the macro.
  void use(Hash Name);
  void skip(size_t Begin, size_t End) { Skipped.emplace_back(Begin, End); }
  /// From \p Place on, the macro is the system's own.
  void replace(Hash Name, size_t Place) { Replaced.try_emplace(Name, Place); }

  /// A hash of the definitions that made a difference.
  Hash finish();

private:
  void dependOn(Hash Name);

  llvm::StringRef Source;
  /// The definitions of those that it names, but is not yet known to depend on.
  llvm::DenseMap<Hash, Hash> Mentioned;
  llvm::DenseMap<Hash, size_t> Replaced;
  llvm::SmallVector<std::pair<size_t, size_t>, 0> Skipped;
  Hash Sum = 0;
};

} // namespace pooltidy::parse

#endif // POOLTIDY_DRIVER_PARSE_INFLUENCE_H
