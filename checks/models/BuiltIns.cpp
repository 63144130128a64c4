//===- BuiltIns.cpp - The files in library/ -------------------------------===//

#include "models/Catalogue.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;
using pooltidy::models::Model;

namespace {

/// A built-in model may define a procedure, and is compiled only when used.
struct BuiltInModel : Model {};

struct Library {
  std::vector<std::string> Sealed, ReadInPart, Read;
  std::vector<std::string> Carriers, Adaptors, UnlessBuilt;
  std::map<std::string, std::string> Aliases;
  std::vector<BuiltInModel> Models;
};

} // namespace

LLVM_YAML_IS_SEQUENCE_VECTOR(BuiltInModel)
LLVM_YAML_IS_STRING_MAP(std::string)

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
  static void mapping(IO &Yaml, Library &File) {
    Yaml.mapOptional("sealed", File.Sealed);
    Yaml.mapOptional("read_in_part", File.ReadInPart);
    Yaml.mapOptional("read", File.Read);
    Yaml.mapOptional("carriers", File.Carriers);
    Yaml.mapOptional("adaptors", File.Adaptors);
    Yaml.mapOptional("unless_built", File.UnlessBuilt);
    Yaml.mapOptional("aliases", File.Aliases);
    Yaml.mapOptional("models", File.Models);
  }
};

namespace pooltidy::models {

/// Whether a model of \p Name keeps code from being read that would be.
static bool sealsByName(const BuiltIns &All, StringRef Name) {
  if (!All.isReadInPart(Name))
    return false;
  for (; Name.contains("::"); Name = Name.rsplit("::").first)
    if (const Reading How = All.Scopes.find(Name); How != Reading::AsEnclosing)
      return How != Reading::Nothing;
  return true;
}

static BuiltIns load() {
  static constexpr StringLiteral Files[] = {
#include "BuiltInModels.inc"
  };
  BuiltIns All;
  std::string Shaping;
  const auto List = [&](auto &Table, ArrayRef<std::string> Names, auto Value) {
    for (const std::string &Each : Names) {
      Table.add(Each, Value);
      Shaping += Each + ' ';
    }
    Shaping += '\n';
  };
  for (const StringRef Text : Files) {
    Library File;
    yaml::Input Yaml(Text);
    if ((Yaml >> File).error())
      report_fatal_error("a built-in model is malformed");
    List(All.Scopes, File.Sealed, Reading::Nothing);
    List(All.Scopes, File.ReadInPart, Reading::WhatCarries);
    List(All.Scopes, File.Read, Reading::All);
    List(All.Carriers, File.Carriers, true);
    List(All.Adaptors, File.Adaptors, true);
    for (const std::string &Each : File.UnlessBuilt)
      All.UnlessBuilt.add(Each, true);
    for (const auto &[Copy, Original] : File.Aliases) {
      All.ByName.addAlias(Copy, Original);
      Shaping += Copy + '=' + Original + '\n';
    }
    for (BuiltInModel &Each : File.Models)
      if (Each.Defines.empty())
        All.Models.push_back(std::move(Each));
      else
        All.Procedures[StringRef(Each.Defines).split('(').first] = Each;
  }
  for (const Model &Each : All.Models) {
    All.ByName.add(Each);
    for (const StringRef Pattern : Each.Calls)
      for (const std::string &Name : expandAlternatives(Pattern))
        if (sealsByName(All, Name))
          Shaping += Name + ' ';
  }
  All.Digest = xxh3_64bits(Shaping);
  return All;
}

const BuiltIns &builtIns() {
  static const BuiltIns Loaded = load();
  return Loaded;
}

} // namespace pooltidy::models
