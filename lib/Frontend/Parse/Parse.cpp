//===- Parse.cpp - One run of Clang's parser ------------------------------===//

#include "Parse.h"

#include "Instantiations.h"
#include "PragmaMacros.h"
#include "SharedAttribute.h"
#include "SourceFiles.h"

#include "clang/AST/DeclGroup.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace warptidy {
namespace {

/// One error can hide the next.
constexpr unsigned MostRepairRounds = 4;

using Finish = llvm::function_ref<void()>;

/// Holds every declaration back until the file has been read, so that the AST
/// can be tagged, and errors weighed, before any code is generated.
class HoldingConsumer : public SemaConsumer {
public:
  HoldingConsumer(Parse &parse, Finish finish) : parse(parse), finish(finish) {}

  void InitializeSema(Sema &) override {
    parse.chain.restoreDeferredErrors(*parse.compiler);
  }
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    HandleInterestingDecl(group);
    // Clang has no hook just before it works off the queue, but its parser is
    // one token ahead, and so has left the file by now.
    if (CompilerInstance &compiler = *parse.compiler;
        !compiler.getPreprocessor().getCurrentLexer()) {
      dropUnneededInstantiations(compiler.getSema());
      if (!parse.generatesCode)
        dropDeviceInstantiations(compiler.getSema());
    }
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      parse.declarations.add(declaration);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    parse.declarations.add(variable);
  }
  void HandleTranslationUnit(ASTContext &) override { finish(); }

private:
  Parse &parse;
  Finish finish;
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(Parse &parse, Finish finish) : parse(parse), finish(finish) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    acceptPragmaMacros(compiler.getPreprocessor());
    return std::make_unique<HoldingConsumer>(parse, finish);
  }

private:
  Parse &parse;
  Finish finish;
};

/// With `repairs`, a file that has errors which they would cure gives no AST.
std::shared_ptr<Parse> parseOnce(const CompileJob &job, Language language,
                                 const Overrides &overrides, Repairs *repairs,
                                 llvm::function_ref<void(Parse &)> generate) {
  auto parse = std::make_shared<Parse>();
  parse->generatesCode = static_cast<bool>(generate);
  ErrorLog &log = parse->log;
  std::unique_ptr<CompilerInvocation> invocation =
      invocationFor(job, language, log, createSourceFiles(overrides, job.log));
  if (!invocation)
    return parse;
  parse->headers = job.headers;
  if (job.headers)
    parse->chain =
        job.headers->attach(job, overrides, repairs != nullptr, *invocation);
  if (repairs && !parse->chain.repairs.empty()) {
    *repairs = parse->chain.repairs;
    return parse;
  }
  parse->compiler = std::make_unique<CompilerInstance>(std::move(invocation));
  CompilerInstance &compiler = *parse->compiler;
  compiler.setVirtualFileSystem(createSourceFiles(
      overrides, job.log, parse->chain.files(), parse->chain.renames));
  compiler.createDiagnostics(&log, /*ShouldOwnClient=*/false);
  log.watch(compiler);
  auto keep = [&] {
    if (repairs)
      *repairs = log.repairs;
    if ((repairs && !repairs->empty()) ||
        llvm::any_of(log.errors,
                     [](const CompileError &error) { return error.isFatal; }))
      return;
    parse->ast = compiler.getASTContextPtr();
    parse->code =
        findUserCode(*parse->ast, parse->chain.userDeclarations(compiler));
    if (generate)
      generate(*parse);
  };
  ParseAction action(*parse, keep);
  compiler.ExecuteAction(action);
  // The AST's users go on to load precompiled declarations, and the consumer is
  // gone.
  if (ExternalASTSource *reader =
          parse->ast ? parse->ast->getExternalSource() : nullptr)
    reader->StartTranslationUnit(/*Consumer=*/nullptr);
  return parse;
}

} // namespace

std::unique_ptr<CompilerInvocation>
invocationFor(const CompileJob &job, Language language, ErrorLog &log,
              const IntrusiveRefCntPtr<llvm::vfs::FileSystem> &files) {
  std::vector<std::string> arguments = clangArguments(job, language);
  std::vector<const char *> words;
  words.reserve(arguments.size());
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  DiagnosticOptions options;
  std::unique_ptr<CompilerInvocation> invocation = createInvocation(
      words, {CompilerInstance::createDiagnostics(*files, options, &log, false),
              files});
  if (!invocation)
    return nullptr;
  invocation->getLangOpts().GPUAllowDeviceInit = true;
  CodeGenOptions &codeGen = invocation->getCodeGenOpts();
  codeGen.setDebugInfo(llvm::codegenoptions::DebugLineTablesOnly);
  codeGen.DebugColumnInfo = true;
  // Otherwise paths under the working directory lose their beginning.
  codeGen.DebugCompilationDir = codeGen.CoverageCompilationDir = ".";
  // Their clean-up blocks would reroute every `break` and `return`.
  codeGen.DisableLifetimeMarkers = true;
  return invocation;
}

std::shared_ptr<Parse> parseFile(const CompileJob &job, Language language,
                                 Overrides &overrides,
                                 llvm::function_ref<void(Parse &)> generate) {
  registerSharedAttribute();
  for (unsigned round = 0;; ++round) {
    Repairs repairs;
    std::shared_ptr<Parse> parse =
        parseOnce(job, language, overrides,
                  round < MostRepairRounds ? &repairs : nullptr, generate);
    if (repairs.empty())
      return parse;
    applyRepairs(repairs, overrides);
  }
}

} // namespace warptidy
