//===- SharedHeader.cpp - One precompiled header for many files -----------===//
//
// The three frontend actions: precompile, parse on top of that, parse alone.
//
//===----------------------------------------------------------------------===//

#include "parse/SharedHeader.h"
#include "extract/Extract.h"
#include "extract/Pruning.h"
#include "parse/Plan.h"
#include "parse/Templates.h"
#include "store/Archive.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace pooltidy::parse {
namespace {

template <class... Consumers>
std::unique_ptr<ASTConsumer> withPruner(Consumers... Others) {
  std::vector<std::unique_ptr<ASTConsumer>> All;
  All.push_back(createPruner());
  (All.push_back(std::move(Others)), ...);
  return std::make_unique<MultiplexConsumer>(std::move(All));
}

bool hasErrors(const ASTContext &Context) {
  return Context.getDiagnostics().hasErrorOccurred();
}

/// Ends the shared header, to give Finisher a turn while Sema is still open.
constexpr llvm::StringLiteral LastDeclaration = "extern \"C++\" {}\n";

/// Does once what Clang would leave to the end of every file.
class Finisher : public SemaConsumer {
public:
  explicit Finisher(Lookups &Names) : Names(Names) {}

private:
  void InitializeSema(Sema &Given) override { S = &Given; }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    if (Group.isSingleDecl() && S->getSourceManager().isWrittenInMainFile(
                                    Group.getSingleDecl()->getLocation()))
      S->DefineUsedVTables();
    return true;
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (hasErrors(Context))
      return;
    Names = findLookups(Context);
    // These feed only warnings, and every file would load them all.
    auto &Unused = S->UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    Context.getDiagnostics().Reset();
  }

  Lookups &Names;
  Sema *S = nullptr;
};

class PrecompileAction : public ASTFrontendAction {
public:
  Lookups Names;
  std::shared_ptr<PCHBuffer> Buffer = std::make_shared<PCHBuffer>();

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  bool BeginInvocation(CompilerInstance &Compiler) override {
    Compiler.getLangOpts().CompilingPCH = true;
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return withPruner(std::make_unique<Finisher>(Names),
                      std::make_unique<PCHGenerator>(
                          Compiler.getPreprocessor(), Compiler.getModuleCache(),
                          /*OutputFile=*/"", /*isysroot=*/"", Buffer,
#if CLANG_VERSION_MAJOR >= 22
                          Compiler.getCodeGenOpts(),
#endif
                          ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
                          /*AllowASTWithErrors=*/false,
                          /*IncludeTimestamps=*/false));
  }
};

/// Collects what a file's templates may have chosen from the shared header.
class Watcher : public ASTConsumer,
                public ASTDeserializationListener,
                public ASTMutationListener {
public:
  std::vector<const Decl *> Emitted;
  std::vector<const FunctionDecl *> Functions;
  std::vector<const NamedDecl *> Specialisations;
  /// Of every kind of template, whether read or made.
  std::vector<const NamedDecl *> Instances;

private:
  ASTDeserializationListener *GetASTDeserializationListener() override {
    return this;
  }
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void HandleInterestingDecl(DeclGroupRef Group) override {
    llvm::append_range(Emitted, Group);
  }

  void DeclRead(GlobalDeclID, const Decl *D) override {
    if (isa<FunctionDecl, ClassTemplateSpecializationDecl,
            VarTemplateSpecializationDecl>(D))
      Instances.push_back(cast<NamedDecl>(D));
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      // Sema sets this again if the function is chosen in this file.
      const_cast<FunctionDecl *>(Function)->setReferenced(false);
      Functions.push_back(Function);
    } else if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D);
               Class && Class->isExplicitSpecialization()) {
      Specialisations.push_back(Class);
    } else if (const auto *Value = dyn_cast<VarTemplateSpecializationDecl>(D);
               Value && Value->isExplicitSpecialization()) {
      Specialisations.push_back(Value);
    }
  }

  void AddedCXXTemplateSpecialization(const FunctionTemplateDecl *,
                                      const FunctionDecl *Function) override {
    Functions.push_back(Function);
    Instances.push_back(Function);
  }
  void AddedCXXTemplateSpecialization(
      const ClassTemplateDecl *,
      const ClassTemplateSpecializationDecl *Class) override {
    Instances.push_back(Class);
  }
  void AddedCXXTemplateSpecialization(
      const VarTemplateDecl *,
      const VarTemplateSpecializationDecl *Value) override {
    Instances.push_back(Value);
  }
};

class SharedAction : public ASTFrontendAction {
public:
  SharedAction(const TraceIndex &Plain, const TraceIndex &Shared,
               const SharedHeader &Header)
      : Plain(Plain), Shared(Shared), Header(Header) {}

  std::string Doubt;
  std::optional<facts::Unit> Facts;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Rest.Macros = Header.Read.Macros;
    record(Compiler.getPreprocessor(), Rest);
    auto Owned = std::make_unique<Watcher>();
    Seen = Owned.get();
    return withPruner(std::move(Owned));
  }

  /// Something from a header that the file lacks, which a template has chosen.
  const NamedDecl *intruder(llvm::function_ref<bool(SourceLocation)> Included) {
    const auto IsForeign = [&](const Decl *D) {
      return llvm::none_of(D->redecls(), [&](const Decl *Each) {
        return Included(Each->getLocation());
      });
    };
    // Looking at these can load more of them.
    for (const FunctionDecl *Function : std::exchange(Seen->Functions, {})) {
      const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern(
          /*ForDefinition=*/false);
      if (Function->isThisDeclarationReferenced() && !Function->isImplicit() &&
          IsForeign(Pattern ? Pattern : Function))
        return Function;
    }
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    for (const NamedDecl *Special : std::exchange(Seen->Specialisations, {}))
      if (!Sources.isInSystemHeader(Special->getLocation()) &&
          IsForeign(Special) && !involves(Special, IsForeign))
        return Special;

    // A class that the file only declares must not seem complete to it.
    const Decl *Completed = nullptr;
    const auto IsCompleted = [&](const Decl *Class) {
      Completed = Class;
      return isa<RecordDecl>(Class) && !Included(Class->getLocation()) &&
             !IsForeign(Class);
    };
    for (const NamedDecl *Instance : std::exchange(Seen->Instances, {}))
      if (!Sources.isInSystemHeader(Instance->getLocation()) &&
          involves(argumentsOf(Instance), IsCompleted) && canProbe(Instance))
        return cast<NamedDecl>(Completed);
    return nullptr;
  }

  void EndSourceFileAction() override {
    ASTContext &Context = getCompilerInstance().getASTContext();
    const TraceIndex After(Rest);
    if (const auto Changed = changedFiles(Plain, Shared, &After);
        !Changed.empty())
      Doubt = "macros would change '" + Changed.front()->Name + "'";
    if (!Doubt.empty() || hasErrors(Context))
      return;

    FileNamer FileOf(Context.getSourceManager());
    const auto Included = [&](SourceLocation Loc) {
      const Hash File = FileOf(Loc);
      return !File || Plain.find(File) || After.find(File);
    };
    if (const NamedDecl *Found = intruder(Included))
      Doubt = "it would use '" + Found->getQualifiedNameAsString() +
              "' from a header that it does not include";
    else
      Doubt = doubtAbout(findLookups(Context), Header.Names, Plain, Shared);
    if (Doubt.empty())
      Facts = extract(Context, {Included, std::exchange(Seen->Emitted, {})});
  }

  const TraceIndex &Plain, &Shared;
  const SharedHeader &Header;
  Trace Rest;
  Watcher *Seen = nullptr;
};

class AloneAction : public ASTFrontendAction {
public:
  explicit AloneAction(bool Prune) : Prune(Prune) {}

  std::optional<facts::Unit> Facts;

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return Prune ? createPruner() : std::make_unique<ASTConsumer>();
  }

  void EndSourceFileAction() override {
    ASTContext &Context = getCompilerInstance().getASTContext();
    if (!hasErrors(Context))
      Facts = extract(Context);
  }

  bool Prune;
};

} // namespace

/// Drops headers from \p Choice for as long as that makes it better, and gives
/// the trace of what is left.
static std::optional<Trace>
refine(Plan &Choice, const tooling::CompileCommand &Command, Snapshot &Files) {
  constexpr unsigned MaxScans = 8;
  std::optional<Trace> Best;
  size_t BestGain = 0;
  Plan Next = Choice;
  for (unsigned Scans = 0; Scans < MaxScans; ++Scans) {
    const std::string Text = Next.text();
    Frontend Clang(Command, Files);
    Clang.replaceInput(Text);
    std::optional<Trace> Read = scan(Clang);
    const Plan::Fit Fit =
        Read ? Next.judge(*Read) : Plan::Fit{0, Clang.Culprits};
    if (Fit.Gain > BestGain) {
      BestGain = Fit.Gain;
      Best = std::move(Read);
      Choice = Next;
    }
    if (!Next.exclude(Fit.Misfits))
      break;
  }
  return Best;
}

std::string buildSharedHeader(const tooling::CompileCommand &Command,
                              ArrayRef<Trace> Traces, Snapshot &Files) {
  constexpr unsigned MaxBuilds = 3;
  Plan Choice(Traces);
  for (unsigned Builds = 0; Builds < MaxBuilds; ++Builds) {
    std::optional<Trace> Read = refine(Choice, Command, Files);
    if (!Read)
      break;
    const std::string Text = Choice.text() + LastDeclaration.str();
    Frontend Clang(Command, Files);
    Clang.replaceInput(Text);
    PrecompileAction Action;
    const SmallVectorImpl<char> &Bytes = Action.Buffer->Data;
    if (Clang.run(Action) && Action.Buffer->IsComplete)
      return store::encode(SharedHeader{Clang.dependencies(),
                                        Traces.size(),
                                        Text,
                                        std::move(*Read),
                                        std::move(Action.Names),
                                        {Bytes.data(), Bytes.size()}});
    // Headers that no file includes together may clash.
    if (!Choice.exclude(Clang.Culprits))
      break;
  }
  return "";
}

llvm::Expected<facts::Unit> parseShared(Frontend &Clang, const Trace &Own,
                                        const SharedHeader &Header) {
  const TraceIndex Plain(Own), Shared(Header.Read);
  if (const auto Changed = changedFiles(Plain, Shared); !Changed.empty())
    return llvm::createStringError("macros would change '" +
                                   Changed.front()->Name + "'");
  if (const std::string Doubt =
          doubtAbout(Header.Names, Header.Names, Plain, Shared);
      !Doubt.empty())
    return llvm::createStringError(Doubt);

  Clang.preload(Header.Text, Header.Precompiled);
  SharedAction Action(Plain, Shared, Header);
  if (Clang.run(Action) && Action.Facts)
    return std::move(*Action.Facts);
  return llvm::createStringError(Action.Doubt.empty()
                                     ? "it did not parse with the shared header"
                                     : Action.Doubt);
}

std::optional<facts::Unit> parseAlone(Frontend &Clang, bool Prune) {
  AloneAction Action(Prune);
  Clang.run(Action);
  return std::move(Action.Facts);
}

} // namespace pooltidy::parse
