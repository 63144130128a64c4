//===- Model.cpp - Library models as they are written ---------------------===//

#include "models/Model.h"
#include "models/Compiler.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;
using pooltidy::models::Model;

namespace {

/// A built-in model may define a procedure, and is compiled only when used.
struct BuiltInModel : Model {};

struct Library {
  std::vector<std::string> Sealed;
  std::vector<BuiltInModel> Models;
};

/// One call may be written without the brackets of a list.
struct CallList {
  std::vector<std::string> &Names;
};

} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(BuiltInModel)

template <> struct llvm::yaml::PolymorphicTraits<CallList> {
  static NodeKind getKind(const CallList &) { return NodeKind::Sequence; }
  static std::string &getAsScalar(CallList &List) {
    return List.Names.emplace_back();
  }
  static std::vector<std::string> &getAsSequence(CallList &List) {
    return List.Names;
  }
  /// Reading a mapping as a list reports the mistake.
  static std::vector<std::string> &getAsMap(CallList &List) {
    return List.Names;
  }
};

template <> struct llvm::yaml::MappingTraits<BuiltInModel> {
  static void mapping(IO &Yaml, BuiltInModel &Read) {
    Yaml.mapOptional("define", Read.Defines);
    if (Read.Defines.empty())
      MappingTraits<Model>::mapping(Yaml, Read);
    else
      Yaml.mapRequired("do", Read.Body);
  }
};

template <> struct llvm::yaml::MappingTraits<Library> {
  static void mapping(IO &Yaml, Library &Read) {
    Yaml.mapOptional("sealed", Read.Sealed);
    Yaml.mapOptional("models", Read.Models);
  }
};

void yaml::MappingTraits<Model>::mapping(IO &Yaml, Model &Read) {
  CallList Calls{Read.Calls};
  Yaml.mapRequired("calls", Calls);
  Yaml.mapRequired("do", Read.Body);
}

std::string yaml::MappingTraits<Model>::validate(IO &, Model &Read) {
  return toString(pooltidy::models::compile(Read.Body).takeError());
}

namespace pooltidy::models {
namespace {

struct BuiltIns {
  std::vector<std::string> Sealed;
  std::vector<Model> Models;
  StringMap<Model> Procedures;

  BuiltIns() {
    static constexpr StringLiteral Files[] = {
#include "BuiltInModels.inc"
    };
    for (const StringRef File : Files) {
      Library Read;
      yaml::Input Yaml(File);
      if ((Yaml >> Read).error())
        report_fatal_error("a built-in model is malformed");
      for (const StringRef Scopes : Read.Sealed)
        append_range(Sealed, expandAlternatives(Scopes));
      for (BuiltInModel &Each : Read.Models)
        if (Each.Defines.empty())
          Models.push_back(std::move(Each));
        else
          Procedures[StringRef(Each.Defines).split('(').first] = Each;
    }
  }
};

const BuiltIns &builtIns() {
  static const BuiltIns Loaded;
  return Loaded;
}

} // namespace

std::vector<std::string> expandAlternatives(StringRef Pattern) {
  auto [Before, Rest] = Pattern.split('{');
  if (!Rest.contains('}'))
    return {Pattern.str()};
  auto [Alternatives, After] = Rest.split('}');
  const std::vector<std::string> Endings = expandAlternatives(After);
  std::vector<std::string> Names;
  for (const StringRef Alternative : split(Alternatives, ','))
    for (const std::string &Ending : Endings)
      Names.push_back((Before + Alternative.trim() + Ending).str());
  return Names;
}

ArrayRef<std::string> sealedScopes() { return builtIns().Sealed; }

ArrayRef<Model> builtInModels() { return builtIns().Models; }

const Model *findProcedure(StringRef Name) {
  auto Found = builtIns().Procedures.find(Name);
  return Found == builtIns().Procedures.end() ? nullptr : &Found->second;
}

} // namespace pooltidy::models
