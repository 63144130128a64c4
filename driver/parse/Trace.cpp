//===- Trace.cpp - What the preprocessor made of each file ----------------===//
//
// One tracer watches both the quick scan and the real parse, so their hashes
// can be compared.
//
//===----------------------------------------------------------------------===//

#include "parse/Trace.h"
#include "clang/Basic/Version.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

using namespace clang;
namespace directives = clang::dependency_directives_scan;

namespace pooltidy::parse {
namespace {

Hash mix(Hash Sum, Hash Next) {
  return (llvm::rotl(Sum, 23) ^ Next) * 0x9e3779b97f4a7c15;
}

/// Visits each name in \p Text, and where it starts.
void forEachName(StringRef Text, llvm::function_ref<void(Hash, size_t)> Visit) {
  LangOptions Language;
  Language.LineComment = true;
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  for (Token Next; Raw.LexFromRawLexer(Next), Next.isNot(tok::eof);)
    if (Next.is(tok::raw_identifier))
      Visit(store::hash(Next.getRawIdentifier()),
            Next.getRawIdentifier().data() - Text.data());
}

/// What is worked out from a system header's text alone, once in a process.
class SystemHeader {
public:
  /// A snapshot's buffers stay in place, so their address names the text.
  static SystemHeader &of(StringRef Text) {
    static std::map<const char *, SystemHeader> All;
    return All.try_emplace(Text.data(), Text).first->second;
  }

  explicit SystemHeader(StringRef Text) {
    forEachName(Text, [&](Hash Name, size_t) { Mentions.insert(Name); });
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

class Tracer : public PPCallbacks {
public:
  Tracer(Preprocessor &PP, Trace &Out)
      : PP(PP), Sources(PP.getSourceManager()), Out(Out),
        Macros(Out.Macros.begin(), Out.Macros.end()) {
    PP.setTokenWatcher([this](const Token &Next) { watch(Next); });
  }

private:
  struct Frame {
    OptionalFileEntryRef Entry;
    SourceLocation Start;
    size_t File = 0;
    bool IsSystem = true;
    bool IsFirstVisit = false, HasTokens = false;
    /// Whether the project's braces around it change what it declares.
    bool IsWrapped = false;
    /// The frame whose text this one's tokens count as: inside braces, a
    /// file is part of its includer.
    size_t Owner = 0;
    Hash Text = 0;
    /// For a system header: the project's macros that it mentions, until that
    /// is known to be outside the parts that it skips.
    llvm::DenseMap<Hash, Hash> Mentioned;
    SmallVector<std::pair<size_t, size_t>, 0> Skipped;
    StringRef Source;

    void dependOn(Hash Name) {
      if (const auto Found = Mentioned.find(Name); Found != Mentioned.end()) {
        Text += mix(Name, Found->second);
        Mentioned.erase(Found);
      }
    }
  };

  Hash hashOf(const Token &Next) const {
    if (const IdentifierInfo *Name = Next.getIdentifierInfo())
      return store::hash(Name->getName());
    SmallString<64> Buffer;
    return Next.isLiteral() ? store::hash(PP.getSpelling(Next, Buffer))
                            : Hash(Next.getKind());
  }

  void watch(const Token &Next) {
    if (Frames.empty() || Frames.back().IsSystem || Next.isAnnotation())
      return;
    if (Next.is(tok::eof))
      return finish();
    Frame &Top = Frames.back();
    // Two branches of an #if may have the same tokens, on other lines.
    const SourceLocation Loc = Next.getLocation();
    const Hash Offset =
        Loc.isFileID() ? Loc.getRawEncoding() - Top.Start.getRawEncoding() : 0;
    Frames[Top.Owner].Text = mix(Frames[Top.Owner].Text, hashOf(Next) + Offset);
    countBraces(Next.getKind());
    ++Clock;
    if (!Top.IsFirstVisit)
      return;
    if (!std::exchange(Top.HasTokens, true))
      Out.Files[Top.File].Begin = Clock;
    Out.Files[Top.File].End = Clock;
  }

  void countBraces(tok::TokenKind Kind) {
    if (Kind == tok::l_brace) {
      LinkageBraces +=
          Braces == LinkageBraces && Previous == tok::string_literal;
      ++Braces;
    } else if (Kind == tok::r_brace) {
      LinkageBraces = std::min(LinkageBraces, --Braces);
    }
    Previous = Kind;
  }

  bool wraps(const SystemHeader &Header) const {
    if (!isInProject())
      return !Frames.empty() && Frames.back().IsWrapped;
    // A header that knows of C++ gives itself the linkage that it needs.
    return Braces != LinkageBraces ||
           (Braces && !Header.Mentions.contains(store::hash("__cplusplus")) &&
            !Header.Mentions.contains(store::hash("__BEGIN_DECLS")));
  }

  /// A system header's text stands for all that the project can do to it.
  void enterSystemHeader(Frame &Entered, FileID ID) const {
    Entered.Source = Sources.getBufferData(ID);
    const SystemHeader &Header = SystemHeader::of(Entered.Source);
    Entered.IsWrapped = wraps(Header);
    Entered.Text = 1 + Entered.IsWrapped;
    for (const auto &[Name, Definition] : Macros)
      if (Header.Mentions.contains(Name)) {
        Entered.Mentioned[Name] = Definition;
        // Clang does not say when a condition names a macro that is undefined.
        if (!Definition)
          Entered.dependOn(Name);
      }
  }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    if (!Frames.empty() && !Frames.back().Mentioned.empty())
      Frames.back().Skipped.emplace_back(
          Sources.getFileOffset(Range.getBegin()),
          Sources.getFileOffset(Range.getEnd()));
  }

  /// A skipped part includes the conditions that were tested to skip it.
  void tested(const Token &Name) {
    if (!Frames.empty() && !Frames.back().Mentioned.empty())
      Frames.back().dependOn(hashOf(Name));
  }
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    tested(Name);
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    tested(Name);
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    tested(Name);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    tested(Name);
  }
  void Elifdef(SourceLocation, const Token &Name,
               const MacroDefinition &) override {
    tested(Name);
  }
  void Elifndef(SourceLocation, const Token &Name,
                const MacroDefinition &) override {
    tested(Name);
  }
  using PPCallbacks::Elifdef, PPCallbacks::Elifndef;

  void LexedFileChanged(FileID ID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::ExitFile)
      return leave();
    Frame Entered;
    Entered.Entry = Sources.getFileEntryRefForID(ID);
    Entered.Start = Sources.getLocForStartOfFile(ID);
    Entered.IsSystem = !Entered.Entry || SrcMgr::isSystem(Kind);
    Entered.Owner =
        Braces && !Entered.IsSystem ? Frames.back().Owner : Frames.size();
    if (Entered.Entry) {
      const Hash Identity = identify(Sources, ID);
      const auto [Known, IsNew] = Seen.try_emplace(Identity, Out.Files.size());
      Entered.File = Known->second;
      Entered.IsFirstVisit = IsNew;
      if (IsNew) {
        TracedFile &File = Out.Files.emplace_back();
        File.Identity = Identity;
        File.Name = Entered.Entry->getName();
        File.IsSystem = Entered.IsSystem;
        File.Begin = File.End = ++Clock;
      }
      if (Entered.IsSystem)
        enterSystemHeader(Entered, ID);
    }
    Frames.push_back(std::move(Entered));
  }

  void leave() {
    if (Frames.empty())
      return;
    Frame Left = Frames.pop_back_val();
    if (!Left.Entry)
      return;
    if (!Left.Mentioned.empty())
      forEachName(Left.Source, [&](Hash Name, size_t Offset) {
        if (Left.Mentioned.contains(Name) &&
            llvm::none_of(Left.Skipped, [&](auto Part) {
              return Part.first <= Offset && Offset < Part.second;
            }))
          Left.dependOn(Name);
      });
    TracedFile &File = Out.Files[Left.File];
    File.IsGuarded =
        PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Left.Entry);
    if (Left.Text && !llvm::is_contained(File.Texts, Left.Text))
      File.Texts.push_back(Left.Text);
  }

  void finish() {
    leave();
    Out.Macros.assign(Macros.begin(), Macros.end());
    for (TracedFile &File : Out.Files)
      File.Spelling = Spellings.lookup(File.Identity);
  }

  void InclusionDirective(SourceLocation, const Token &Directive,
                          StringRef Written, bool IsAngled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File || Frames.empty() || !Frames.back().Entry)
      return;
    const Hash Identity = identify(PP.getFileManager(), File->getName());
    Out.Files[Frames.back().File].Includes.push_back(Identity);
    if (Frames.back().IsSystem || Braces ||
        Directive.getIdentifierInfo()->getPPKeywordID() != tok::pp_include)
      return;
    // A header is the system's only if it is found on the search path.
    SmallString<256> Path(Written);
    if (!IsAngled && !SrcMgr::isSystem(Kind)) {
      Path = File->getName();
      PP.getFileManager().makeAbsolutePath(Path);
    }
    Spellings.try_emplace(
        Identity, (IsAngled ? "<" + Path + ">" : "\"" + Path + "\"").str());
  }

  bool isInProject() const {
    return !Frames.empty() && !Frames.back().IsSystem;
  }

  void MacroDefined(const Token &Name, const MacroDirective *Macro) override {
    if (!isInProject()) {
      Macros.erase(hashOf(Name));
      return;
    }
    // Repeating what the flags or the system have said changes nothing.
    const MacroDirective *Earlier = Macro->getPrevious();
    if (Earlier && Earlier->isDefined() &&
        Earlier->getMacroInfo()->isIdenticalTo(*Macro->getMacroInfo(), PP,
                                               /*Syntactically=*/false))
      return;
    Hash Definition = 1 + Macro->getMacroInfo()->isFunctionLike();
    for (const IdentifierInfo *Parameter : Macro->getMacroInfo()->params())
      Definition = mix(Definition, store::hash(Parameter->getName()));
    for (const Token &Each : Macro->getMacroInfo()->tokens())
      Definition = mix(Definition, hashOf(Each));
    Macros[hashOf(Name)] = Definition;
  }

  void MacroUndefined(const Token &Name, const MacroDefinition &Was,
                      const MacroDirective *) override {
    // Taking away a macro of the system's or of the flags is a change too.
    if (Was && !Macros.erase(hashOf(Name)) && isInProject())
      Macros[hashOf(Name)] = 0;
  }

  Preprocessor &PP;
  SourceManager &Sources;
  Trace &Out;
  llvm::DenseMap<Hash, Hash> Macros;
  llvm::DenseMap<Hash, size_t> Seen;
  llvm::DenseMap<Hash, std::string> Spellings;
  SmallVector<Frame> Frames;
  uint64_t Clock = 0;
  /// How many are open, and how many of the outermost follow extern "C".
  int Braces = 0, LinkageBraces = 0;
  tok::TokenKind Previous = tok::unknown;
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
    record(Compiler.getPreprocessor(), Result);
    return true;
  }
};

} // namespace

void record(Preprocessor &PP, Trace &Out) {
  PP.addPPCallbacks(std::make_unique<Tracer>(PP, Out));
}

std::optional<Trace> scan(Frontend &Clang) {
  ScanAction Action;
  if (!Clang.run(Action))
    return std::nullopt;
  return std::move(Action.Result);
}

static bool gave(const TracedFile *File, Hash Text) {
  return File && llvm::is_contained(File->Texts, Text);
}

std::vector<const TracedFile *> changedFiles(const TraceIndex &Plain,
                                             const TraceIndex &Shared,
                                             const TraceIndex *Rest) {
  std::vector<const TracedFile *> Changed;
  for (const TracedFile &File : Plain.Files) {
    const TracedFile *Before = Shared.find(File.Identity);
    const TracedFile *After = Rest ? Rest->find(File.Identity) : nullptr;
    if (!Rest && !(Before && Before->IsGuarded))
      continue;
    // Which of them reads a helper header depends on the system headers' order.
    if (File.IsSystem && !Before && !After)
      continue;
    const bool Lost = !llvm::all_of(File.Texts, [&](Hash Text) {
      return gave(Before, Text) || gave(After, Text);
    });
    const TracedFile *Source = Before && Before->IsGuarded ? Before : After;
    const bool Gained =
        Source && !File.IsSystem &&
        !llvm::all_of(Source->Texts, [&](Hash T) { return gave(&File, T); });
    if (Lost || Gained)
      Changed.push_back(&File);
  }
  if (Rest)
    for (const TracedFile &File : Rest->Files)
      if (!File.IsSystem && !Plain.find(File.Identity))
        Changed.push_back(&File);
  return Changed;
}

} // namespace pooltidy::parse
