//===- Pipeline.cpp - From one file to its findings -----------------------===//

#include "Pipeline.h"

#include "Registers.h"

#include "warp-tidy/Analysis/KernelAnalysis.h"
#include "warp-tidy/Checks/Checks.h"
#include "warp-tidy/Dialect/Simt.h"
#include "warp-tidy/Import/Import.h"
#include "warp-tidy/Import/Prepare.h"

#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned DefaultCapability = 80;

/// An edit must suit the kernels that --kernel leaves out too.
bool isAnalysed(StringRef kernel, const Options &options) {
  return options.fix || options.diff || !options.exportFile.empty() ||
         options.wants(kernel);
}

bool hasParameter(const KernelFact &kernel, StringRef name) {
  return any_of(kernel.parameters, [&](const ParameterFact &parameter) {
    return parameter.name == name ||
           is_contained(make_second_range(parameter.fields), name);
  });
}

/// The kernel's launch sites, or none, with the options on top.
std::vector<LaunchFacts> launchesOf(const KernelFact &kernel,
                                    const Options &options) {
  PartialLaunch given = options.launch;
  given.arguments.clear();
  for (const auto &argument : options.launch.arguments)
    if (hasParameter(kernel, argument.first))
      given.arguments.insert(argument);

  std::vector<LaunchFacts> launches;
  for (LaunchFacts site : kernel.launches.empty() ? std::vector<LaunchFacts>(1)
                                                  : kernel.launches) {
    // A likely grid was worked out for the sizes that the options replace.
    if (!given.arguments.empty() || given.block[0])
      site.likely.grid = {};
    LaunchFacts launch = {given, given,
                          given.block[0] ? LaunchOrigin::Option : site.origin,
                          site.sites, site.isOneCase && !given.block[0]};
    launch.known.fillFrom(site.known);
    launch.likely.fillFrom(site.likely);
    addDistinct(launches, launch);
  }
  return launches;
}

Error profileKernel(Function *function, const KernelFact &kernel,
                    const SourceFacts &facts, const Gpu &gpu,
                    const Options &options, mlir::MLIRContext &context,
                    std::vector<KernelProfile> &profiles) {
  if (!function || function->isDeclaration())
    return createStringError("Clang generated no code for it");
  mlir::OwningOpRef<mlir::func::FuncOp> imported =
      translateKernel(*function, facts, context);
  std::string problem;
  mlir::ScopedDiagnosticHandler handler(
      &context,
      [&](mlir::Diagnostic &diagnostic) { problem = diagnostic.str(); });
  if (failed(structureControlFlow(*imported)))
    return createStringError("its control flow could not be followed: " +
                             problem);

  Expected<KernelAnalysis> analysis =
      KernelAnalysis::create(*imported, kernel, facts, gpu);
  if (!analysis)
    return analysis.takeError();
  for (const LaunchFacts &site : launchesOf(kernel, options))
    for (const Launch &launch : analysis->completeLaunch(site)) {
      Expected<KernelProfile> profile = analysis->profile(launch);
      if (!profile)
        return profile.takeError();
      profiles.push_back(std::move(*profile));
    }
  return Error::success();
}

std::vector<KernelProfile> profileKernels(Compiled &compiled, const Gpu &gpu,
                                          const Options &options,
                                          Result &result) {
  std::vector<KernelFact> &kernels = compiled.facts.kernels;
  erase_if(kernels, [&](const KernelFact &kernel) {
    return !isAnalysed(kernel.name, options);
  });
  std::vector<KernelProfile> profiles;
  if (!compiled.module) {
    for (const KernelFact &kernel : kernels)
      result.skipped.push_back(
          {kernel.where, kernel.name, "the file does not compile"});
    return profiles;
  }
  std::set<StringRef> symbols;
  for (const KernelFact &kernel : kernels)
    symbols.insert(kernel.symbol);
  for (Function &function : *compiled.module)
    if (function.getCallingConv() == CallingConv::PTX_Kernel &&
        !symbols.count(function.getName()))
      function.deleteBody();
  prepare(*compiled.module);

  mlir::DialectRegistry registry;
  simt::registerKernelDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  for (const KernelFact &kernel : kernels)
    if (Error error =
            profileKernel(compiled.module->getFunction(kernel.symbol), kernel,
                          compiled.facts, gpu, options, context, profiles))
      result.skipped.push_back(
          {kernel.where, kernel.name, toString(std::move(error))});
  return profiles;
}

void addFindings(const KernelProfile &profile, const Options &options,
                 Result &result) {
  Assessment assessment = runChecks(profile, options.minSpeedup);
  KernelRow &row = result.kernels.emplace_back(toRow(profile));
  row.cost = assessment.cost;
  if (auto worst = min_element(assessment.findings, outranks);
      worst != assessment.findings.end() && worst->severity != Severity::Remark)
    row.worstCheck = worst->check;
  append_range(result.findings, assessment.findings);
}

} // namespace

Analysis::Analysis(const Input &input, const Options &options,
                   Overrides overrides)
    : context(std::make_unique<LLVMContext>()) {
  Gpu gpu = options.gpu.value_or(typicalGpu(
      input.flags.capability ? input.flags.capability : DefaultCapability));
  gpu.megahertz = options.megahertz.value_or(gpu.megahertz);
  job = {input.file,
         input.flags,
         input.toolkit && !options.headersAreChosen ? input.toolkit
                                                    : options.toolkit,
         gpu.architecture.capability,
         options.instances,
         gpu,
         std::move(overrides)};
  if (job.toolkit)
    job.capability = job.toolkit->nearestCapability(job.capability);

  compiled = compile(job, *context);
  result.errors = std::move(compiled.errors);
  result.skipped = compiled.skipped;

  profiles = profileKernels(compiled, gpu, options, result);
  if (Error error = settleRegisters(profiles, job, options)) {
    Location file = {normalisedPath(input.file)};
    std::string message =
        "register counts are estimates, because " + toString(std::move(error));
    if (options.registerMode == RegisterMode::Nvcc)
      result.errors.push_back({file, message});
    else
      result.skipped.push_back({file, "", message});
  }
  for (auto [index, profile] : enumerate(profiles)) {
    addFindings(profile, options, result);
    origins.resize(result.findings.size(), index);
  }
  append_range(result.findings, runHostChecks(compiled.facts.host));
}

Analysis::~Analysis() = default;

} // namespace warptidy
