//===- NameTable.h - Look-up by name or by pattern --------------*- C++ -*-===//
//
// A pattern may hold alternatives, "a::{b,c}"; `*`, for any text within one
// part of a qualified name; and `**`, for any text at all.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_NAMETABLE_H
#define POOLTIDY_MODELS_NAMETABLE_H

#include "models/Model.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/GlobPattern.h"
#include <memory>

namespace pooltidy::models {

/// A pattern with a wildcard and no alternatives.
class Wildcard {
public:
  /// None if \p Pattern is a plain name, as "operator*" is.
  static std::optional<Wildcard> parse(llvm::StringRef Pattern);

  bool matches(llvm::StringRef Name) const;

private:
  /// What Glob refers to.
  std::shared_ptr<const std::string> Text;
  llvm::GlobPattern Glob;
  /// How often "::" occurs in a match, unless that is open.
  std::optional<size_t> Depth;
};

/// A plain name wins over a wildcard, and a later entry over an earlier one.
template <class T> class NameTable {
public:
  void add(llvm::StringRef Pattern, T Value) {
    for (const std::string &Name : expandAlternatives(Pattern))
      if (std::optional<Wildcard> Open = Wildcard::parse(Name))
        Wildcards[rootOf(Name)].emplace_back(std::move(*Open), Value);
      else
        Plain[Name] = Value;
  }

  /// T() if nothing matches.
  T find(llvm::StringRef Name) const {
    if (const auto Found = Plain.find(Name); Found != Plain.end())
      return Found->second;
    for (const llvm::StringRef Root : {rootOf(Name), llvm::StringRef()})
      if (const auto Found = Wildcards.find(Root); Found != Wildcards.end())
        for (const auto &[Pattern, Value] : llvm::reverse(Found->second))
          if (Pattern.matches(Name))
            return Value;
    return T();
  }

private:
  /// The outermost scope, if it is spelled out.
  static llvm::StringRef rootOf(llvm::StringRef Name) {
    const llvm::StringRef Root = Name.take_front(Name.find("::"));
    return Root.contains('*') ? llvm::StringRef() : Root;
  }

  llvm::StringMap<T> Plain;
  llvm::StringMap<std::vector<std::pair<Wildcard, T>>> Wildcards;
};

} // namespace pooltidy::models

#endif // POOLTIDY_MODELS_NAMETABLE_H
