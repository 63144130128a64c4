//===- Models.cpp - Attaching models to a program -------------------------===//

#include "link/Program.h"
#include "models/Compiler.h"

using namespace llvm;
using pooltidy::facts::Callee;
using pooltidy::models::builtIns;

namespace pooltidy {

bool Type::matches(StringRef Pattern) const {
  const auto [Known, IsNew] = Home->Whole.Patterns.try_emplace(Pattern);
  if (IsNew)
    Known->second.add(Pattern, true);
  return Known->second.find(Name) || any_of(bases(), [&](const Type *Base) {
           return Base != this && Base->matches(Pattern);
         });
}

Function *Program::compile(const models::Model *Text) {
  if (!Text)
    return nullptr;
  Function *&Compiled = CompiledModels[Text];
  if (!Compiled) {
    Module &Home =
        Modules.emplace_back(*this, cantFail(models::compile(Text->Body)), "");
    Compiled = &AllFunctions.emplace_back(
        Function{.Home = &Home,
                 .Declared = Home.Facts.Callees.data(),
                 .Body = Home.Facts.Functions.data(),
                 .Name = Text->Calls.front(),
                 .IsModel = true});
  }
  return Compiled;
}

/// The user's model of a member, else the built-in one, else the class's.
static const models::Model *lookUp(ArrayRef<const models::Catalogue *> Sets,
                                   StringRef Class, StringRef Member,
                                   StringRef FirstClass) {
  const std::string Scope = Class.empty() ? "" : (Class + "::").str();
  for (const models::Catalogue *Each : Sets)
    if (const models::Model *Found =
            Each->find((Scope + Member).str(), FirstClass))
      return Found;
  return Class.empty() || Member.starts_with("(")
             ? nullptr
             : lookUp(Sets, Class, models::AnyMember, "");
}

Function *Program::findModel(StringRef Class, StringRef Member) {
  const auto [Known, IsNew] = MemberModels.try_emplace({Class, Member});
  if (IsNew)
    Known->second =
        compile(lookUp({&OwnModels, &builtIns().ByName}, Class, Member, ""));
  return Known->second;
}

/// Whether the program compiles functions of that namespace as its own.
bool Program::builds(StringRef Library) {
  const auto [Known, IsNew] = BuiltLibraries.try_emplace(Library);
  if (IsNew)
    Known->second = any_of(Sources, [&](const Module *Source) {
      const facts::Unit &Facts = Source->Facts;
      return any_of(Facts.Functions, [&](const facts::Function &Body) {
        const Callee &Defined = Facts.Callees[Body.Callee];
        return !(Defined.Flags &
                 (Callee::Inline | Callee::Internal | Callee::Synthetic)) &&
               Facts.string(Defined.Name).split("::").first == Library;
      });
    });
  return Known->second;
}

Function *Program::chooseModel(const Function &Called) {
  const StringRef Name = Called.Name, Member = lastComponent(Name);
  const facts::Unit &Facts = Called.Home->Facts;
  const auto Parameters = Called.Declared->Parameters.of(Facts.Parameters);
  SmallVector<const models::Catalogue *, 2> Sets{&OwnModels};
  // The extractor has decided which code of such a library is read.
  // A program may have a function of its own called read.
  const bool IsRead =
      (Called.Body && Name == Member && !Called.is(Callee::System)) ||
      (!Called.is(Callee::Sealed) && builtIns().isReadInPart(Name)) ||
      (builtIns().UnlessBuilt.find(Name) && builds(Name.split("::").first));
  if (!IsRead)
    Sets.push_back(&builtIns().ByName);
  return compile(lookUp(
      Sets, Name.drop_back(Member.size()).rtrim(':'),
      Called.is(Callee::Constructor) ? "(construct)" : Member,
      Parameters.empty() ? ""
                         : Facts.string(Facts.Types[Parameters[0].Type].Name)));
}

} // namespace pooltidy
