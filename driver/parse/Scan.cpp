//===- Scan.cpp - Reading sources without parsing them --------------------===//

#include "parse/Scan.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;
namespace directives = clang::dependency_directives_scan;

namespace pooltidy::parse {
namespace {

/// What is worked out from a system header's text alone, once in a process.
class SystemHeader {
public:
  /// A snapshot's buffers stay in place, so their address names the text.
  static SystemHeader &of(StringRef Text) {
    static std::map<const char *, SystemHeader> All;
    return All.try_emplace(Text.data(), Text).first->second;
  }

  explicit SystemHeader(StringRef Text) {
    forEachName(Text,
                [&](StringRef Name) { Mentions.insert(store::hash(Name)); });
    // Many sources still define these, which C and C++ both dropped in 2011.
    for (const StringRef Name : {"__STDC_CONSTANT_MACROS",
                                 "__STDC_FORMAT_MACROS", "__STDC_LIMIT_MACROS"})
      Mentions.erase(store::hash(Name));
  }

  std::optional<ArrayRef<directives::Directive>> directivesOf(StringRef Text) {
    if (Directives.empty() &&
        scanSourceForDependencyDirectives(Text, Tokens, Directives))
      Directives.clear();
    if (Directives.empty())
      return std::nullopt;
    return Directives;
  }

  llvm::DenseSet<Hash> Mentions;

private:
  SmallVector<directives::Token, 0> Tokens;
  SmallVector<directives::Directive, 0> Directives;
};

std::optional<ArrayRef<directives::Directive>>
directivesIfSystem(Preprocessor &PP, FileEntryRef File) {
  if (!SrcMgr::isSystem(PP.getHeaderSearchInfo().getFileDirFlavor(File)))
    return std::nullopt;
  const auto Buffer = PP.getSourceManager().getMemoryBufferForFileOrNone(File);
  if (!Buffer)
    return std::nullopt;
  const StringRef Text = Buffer->getBuffer();
  return SystemHeader::of(Text).directivesOf(Text);
}

/// Passes on the tokens of an OpenMP directive, as the parser's handler does.
class OpenMPReader : public PragmaHandler {
public:
  OpenMPReader() : PragmaHandler("omp") {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Next) override {
    SmallVector<Token> Read;
    while (PP.Lex(Next), !Next.isOneOf(tok::eod, tok::eof))
      Read.push_back(Next);
    PP.EnterTokenStream(ArrayRef(Read).copy(PP.getPreprocessorAllocator()),
                        /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
  }
};

class ScanAction : public PreprocessOnlyAction {
public:
  Trace Result;

private:
#if CLANG_VERSION_MAJOR >= 21
  struct Getter : DependencyDirectivesGetter {
    std::unique_ptr<DependencyDirectivesGetter>
    cloneFor(FileManager &) override {
      return std::make_unique<Getter>(*this);
    }
    std::optional<ArrayRef<directives::Directive>>
    operator()(FileEntryRef File) override {
      return directivesIfSystem(*PP, File);
    }
    Preprocessor *PP = nullptr;
  } Directives;

  void readOnlyDirectives(Preprocessor &PP) {
    Directives.PP = &PP;
    PP.setDependencyDirectivesGetter(Directives);
  }
#else
  void readOnlyDirectives(Preprocessor &PP) {
    PP.getPreprocessorOpts().DependencyDirectivesForFile =
        [&PP](FileEntryRef File) { return directivesIfSystem(PP, File); };
  }
#endif

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    readOnlyDirectives(Compiler.getPreprocessor());
    if (Compiler.getLangOpts().OpenMP)
      Compiler.getPreprocessor().AddPragmaHandler(new OpenMPReader);
    record(Compiler.getPreprocessor(), Result);
    return true;
  }
};

} // namespace

std::optional<Trace> scan(Frontend &Clang) {
  ScanAction Action;
  if (!Clang.run(Action))
    return std::nullopt;
  return std::move(Action.Result);
}

void forEachName(StringRef Text, llvm::function_ref<void(StringRef)> Visit) {
  LangOptions Language;
  Language.LineComment = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);)
    if (Next.is(tok::raw_identifier))
      Visit(Next.getRawIdentifier());
}

const llvm::DenseSet<Hash> &namesIn(StringRef Text) {
  return SystemHeader::of(Text).Mentions;
}

} // namespace pooltidy::parse
