//===- Universe.h - What all the solutions of a program share ---*- C++ -*-===//

#ifndef POOLTIDY_SOLUTION_UNIVERSE_H
#define POOLTIDY_SOLUTION_UNIVERSE_H

#include "solution/Activation.h"
#include "survey/Survey.h"

namespace pooltidy {

/// An annotation and the unit that it stands in.
struct Declaration {
  Module *Home;
  const facts::Annotation *Facts;

  llvm::StringRef name() const { return Home->Facts.string(Facts->Name); }
  Position position() const { return Home->position(Facts->Loc); }
  llvm::ArrayRef<facts::Operand> arguments() const {
    return Facts->Arguments.of(Home->Facts.Operands);
  }
};

/// What an annotation can stand on.
using Declarable = llvm::PointerUnion<const FieldName *, const Global *,
                                      const Function *, const facts::Local *>;

using AnnotationTable =
    llvm::MapVector<Declarable, llvm::SmallVector<Declaration, 1>>;

struct Universe {
  Universe(Program &Whole, const AnalysisOptions &Options);

  /// The number that the user gave for a field or a variable.
  std::optional<int> settingFor(const llvm::Twine &QualifiedName) const;
  /// Whether \p Missed may run code that uses the thread-local \p Place.
  bool mayTouch(const Gap &Missed, const Cell &Place) const;

  Program &Whole;
  const AnalysisOptions &Options;
  const Survey Map;
  AnnotationTable Annotations;
  /// The functions that are annotated, or use what is.
  std::vector<CallGraph::Vertex> Declared;
  /// The loops and the calls that the survey takes for waits.
  llvm::DenseMap<const facts::Instruction *, const WaitSite *> WaitAt;

private:
  mutable llvm::DenseMap<const Global *, CallGraph::Set> Users;
};

} // namespace pooltidy

#endif // POOLTIDY_SOLUTION_UNIVERSE_H
