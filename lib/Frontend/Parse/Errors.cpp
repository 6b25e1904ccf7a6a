//===- Errors.cpp - Which compile errors reach which kernels --------------===//

#include "Errors.h"

#include "warp-tidy/Frontend/Spellings.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace warptidy {
namespace {

/// Whether Clang held the error back until a kernel used its function. In a
/// library these are calls that nvcc allows, and precompiling forgets them.
bool isDeferred(const CompilerInstance &compiler, const Diagnostic &error) {
  return compiler.hasSema() &&
         llvm::any_of(
             compiler.getSema().DeviceDeferredDiags, [&](const auto &function) {
               return llvm::any_of(
                   function.second, [&](const PartialDiagnosticAt &held) {
                     return held.first == error.getLocation() &&
                            held.second.getDiagID() == error.getID();
                   });
             });
}

const FunctionDecl *enclosingFunction(const DeclContext *context) {
  for (; context; context = context->getLexicalParent())
    if (const auto *function = dyn_cast<FunctionDecl>(context))
      return function;
  return nullptr;
}

void addType(QualType type, std::vector<const Decl *> &declarations) {
  if (type.isNull())
    return;
  while (!type->getPointeeType().isNull())
    type = type->getPointeeType();
  if (const TagDecl *tag = type->getBaseElementTypeUnsafe()->getAsTagDecl())
    declarations.push_back(tag);
}

const Decl *usedDeclaration(const Stmt &statement) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&statement))
    return name->getDecl();
  if (const auto *member = dyn_cast<MemberExpr>(&statement))
    return member->getMemberDecl();
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
    return construction->getConstructor();
  if (const auto *fallback = dyn_cast<CXXDefaultArgExpr>(&statement))
    return fallback->getParam();
  if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&statement))
    return temporary->getTemporary()->getDestructor();
  return nullptr;
}

/// Whether `location` is in an arm of an `if constexpr` that this instance of a
/// template has discarded. Such an arm is left empty, but keeps its range.
bool isDiscarded(const Decl &declaration, SourceLocation location) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  bool found = false;
  forEachStatement(declaration.getBody(), [&](Stmt &statement) {
    auto *choice = dyn_cast<IfStmt>(&statement);
    if (!choice || !choice->isConstexpr())
      return;
    for (Stmt *arm : {choice->getThen(), choice->getElse()})
      if (auto *block = dyn_cast_or_null<CompoundStmt>(arm))
        found |= block->body_empty() &&
                 sources.isPointWithin(location, block->getBeginLoc(),
                                       block->getEndLoc());
  });
  return found;
}

} // namespace

bool isHarmless(unsigned id) {
  switch (id) {
  case diag::err_pragma_loop_precedes_nonloop:
  case diag::err_pragma_loop_compatibility:
  case diag::err_requires_positive_value:
  case diag::err_cuda_nonstatic_constdev:
    return true;
  default:
    return false;
  }
}

void ErrorLog::HandleDiagnostic(DiagnosticsEngine::Level level,
                                const Diagnostic &diagnostic) {
  SourceLocation location = diagnostic.getLocation();
  bool isLocated = location.isValid() && diagnostic.hasSourceManager();
  bool inUserCode =
      isLocated && isUserCode(diagnostic.getSourceManager(), location);
  Location where =
      isLocated ? locate(diagnostic.getSourceManager(), location) : Location();

  if (level == DiagnosticsEngine::Note) {
    // An error in a library's template is shown where the user asked for it.
    if (notesBelongToLast && !lastIsInUserCode && inUserCode) {
      Note &shown = errors.back().shown;
      shown.message += " (in " + shown.where.file + ":" +
                       std::to_string(shown.where.line) + ")";
      shown.where = where;
      lastIsInUserCode = true;
    }
    return;
  }
  notesBelongToLast = level >= DiagnosticsEngine::Error &&
                      !isHarmless(diagnostic.getID()) &&
                      !(isLocated && !inUserCode && compiler &&
                        isDeferred(*compiler, diagnostic));
  if (!notesBelongToLast)
    return;
  lastIsInUserCode = inUserCode;
  findRepairs(diagnostic, repairs);
  SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  CompileError &error = errors.emplace_back();
  error.location = location;
  error.shown = {where, message.str().str()};
  // Errors of the driver and the preprocessor can lose any code at all.
  error.isFatal = level == DiagnosticsEngine::Fatal ||
                  (diagnostic.getID() >= diag::DIAG_START_DRIVER &&
                   diagnostic.getID() < diag::DIAG_START_PARSE);
  error.isSyntax = diagnostic.getID() < diag::DIAG_START_AST;
  if (diagnostic.getID() == diag::err_pp_file_not_found)
    error.missingHeader = diagnostic.getArgStdStr(0);
  if (compiler && compiler->hasSema())
    error.function = enclosingFunction(compiler->getSema().CurContext);
}

const CompileError *ErrorReach::errorInside(const Decl &declaration) {
  const SourceManager &sources = declaration.getASTContext().getSourceManager();
  SourceRange range =
      sources.getExpansionRange(declaration.getSourceRange()).getAsRange();
  for (const CompileError &error : errors) {
    if (error.function == &declaration)
      return &error;
    // An error in a method does not spoil its class, nor does one in a single
    // instantiation spoil the others.
    if (error.function && (isa<TagDecl>(declaration) ||
                           error.function->isTemplateInstantiation()))
      continue;
    if (range.isInvalid() || error.location.isInvalid() ||
        !sources.isPointWithin(sources.getExpansionLoc(error.location),
                               range.getBegin(), range.getEnd()))
      continue;
    if (error.isSyntax || !isDiscarded(declaration, error.location))
      return &error;
    discarded.insert(&error);
  }
  return nullptr;
}

const ErrorReach::Uses &ErrorReach::usesOf(const Decl &declaration) {
  auto [entry, isNew] = known.try_emplace(&declaration);
  Uses &uses = entry->second;
  if (!isNew)
    return uses;
  uses.cause = errorInside(declaration);
  // A class with a bad method declaration still has a sound layout.
  uses.isBroken =
      declaration.isInvalidDecl() || (uses.cause && !isa<TagDecl>(declaration));

  auto scan = [&](const Stmt *root) {
    forEachStatement(const_cast<Stmt *>(root), [&](Stmt &statement) {
      if (const auto *expression = dyn_cast<Expr>(&statement)) {
        uses.isBroken |= expression->containsErrors();
        addType(expression->getType(), uses.declarations);
      } else if (const auto *locals = dyn_cast<DeclStmt>(&statement)) {
        llvm::append_range(uses.declarations, locals->decls());
      }
      if (const Decl *used = usedDeclaration(statement))
        uses.declarations.push_back(used);
    });
  };
  if (const auto *value = dyn_cast<ValueDecl>(&declaration))
    addType(value->getType(), uses.declarations);
  if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
    scan(variable->getAnyInitializer());
  } else if (const auto *enumerator =
                 dyn_cast<EnumConstantDecl>(&declaration)) {
    scan(enumerator->getInitExpr());
  } else if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    const FunctionDecl *definition = function->getDefinition();
    if (definition && definition != function) {
      uses.declarations.push_back(definition);
      return uses;
    }
    llvm::append_range(uses.declarations, function->parameters());
    scan(function->getBody());
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initialiser : constructor->inits())
        scan(initialiser->getInit());
  }
  return uses;
}

bool ErrorReach::isSound(const Decl &declaration, const CompileError **cause) {
  if (errors.empty())
    return true;
  bool sound = true;
  llvm::SetVector<const Decl *> reached;
  reached.insert(&declaration);
  for (size_t i = 0; i < reached.size(); ++i) {
    const Uses &uses = usesOf(*reached[i]);
    sound &= !uses.isBroken;
    if (uses.isBroken && (uses.cause || !cause)) {
      if (cause)
        *cause = uses.cause;
      break;
    }
    reached.insert_range(uses.declarations);
  }
  return sound;
}

} // namespace warptidy
