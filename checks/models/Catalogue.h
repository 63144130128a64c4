//===- Catalogue.h - Which model a name has ---------------------*- C++ -*-===//
//
// Files models by the calls that they name, and holds what the built-in files
// say about reading each library. docs/models.md describes their keys.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_CATALOGUE_H
#define POOLTIDY_MODELS_CATALOGUE_H

#include "models/NameTable.h"

namespace pooltidy::models {

/// The name of a class's default model, which is written `Class::*`.
inline constexpr llvm::StringLiteral AnyMember = "(any)";

class Catalogue {
public:
  /// \p Filed must outlive this.
  void add(const Model &Filed);
  /// Has the names in the scope \p Copy fall back on those in \p Original.
  void addAlias(llvm::StringRef Copy, llvm::StringRef Original);

  /// The model of \p Name. One for calls whose first parameter is of the class
  /// \p FirstClass comes before it.
  const Model *find(llvm::StringRef Name,
                    llvm::StringRef FirstClass = "") const;
  /// Whether a member of \p Class has a model.
  bool modelsClass(llvm::StringRef Class) const;

private:
  template <class T>
  T lookUp(const NameTable<T> &Table, llvm::StringRef Name,
           llvm::StringRef Suffix = "") const;

  NameTable<const Model *> Calls, Overloads;
  NameTable<bool> Classes;
  std::vector<std::pair<std::string, std::string>> Aliases;
};

/// How much of a namespace or a class is read, where no model names it.
enum class Reading : uint8_t {
  AsEnclosing,
  Nothing,
  /// Only what is given something of the program's, or a carrier.
  WhatCarries,
  All,
};

struct BuiltIns {
  std::vector<Model> Models;
  llvm::StringMap<Model> Procedures;
  Catalogue ByName;
  NameTable<Reading> Scopes;
  /// Modelled classes that can lead to a task, a wait or a lock.
  NameTable<bool> Carriers;
  /// Modelled, but read when what they are given first is a class that is read.
  NameTable<bool> Adaptors;
  /// Modelled, unless the program compiles the library itself.
  NameTable<bool> UnlessBuilt;
  /// Changes with all of this that can change a unit's facts.
  uint64_t Digest = 0;

  /// Whether \p Name is in a library of which only what carries is read.
  bool isReadInPart(llvm::StringRef Name) const {
    return Scopes.find(Name.split("::").first) == Reading::WhatCarries;
  }
};

const BuiltIns &builtIns();

} // namespace pooltidy::models

#endif // POOLTIDY_MODELS_CATALOGUE_H
