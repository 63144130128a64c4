//===- Model.h - Library models as they are written -------------*- C++ -*-===//
//
// A model says what a library's calls do, in the small language that
// docs/models.md describes. The built-in ones and the user's share one format.
//
//===----------------------------------------------------------------------===//

#ifndef POOLTIDY_MODELS_MODEL_H
#define POOLTIDY_MODELS_MODEL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/YAMLTraits.h"
#include <string>
#include <vector>

namespace pooltidy::models {

/// What some calls do. Each name may hold alternatives: "a::{b,c}".
struct Model {
  std::vector<std::string> Calls;
  std::string Body;
  /// In place of Calls: the head of a procedure that other models share.
  std::string Defines = {};
};

std::vector<std::string> expandAlternatives(llvm::StringRef Pattern);

} // namespace pooltidy::models

LLVM_YAML_IS_SEQUENCE_VECTOR(pooltidy::models::Model)

/// Reads {calls, do}, and rejects a body that does not compile.
template <> struct llvm::yaml::MappingTraits<pooltidy::models::Model> {
  static void mapping(IO &Yaml, pooltidy::models::Model &Model);
  static std::string validate(IO &Yaml, pooltidy::models::Model &Model);
};

#endif // POOLTIDY_MODELS_MODEL_H
