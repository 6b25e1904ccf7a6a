//===- Nvcc.cpp - Register counts from the user's nvcc --------------------===//

#include "warp-tidy/Build/Nvcc.h"

#include "MachineReport.h"
#include "NvccWorkspace.h"

#include "warp-tidy/Build/Targets.h"
#include "warp-tidy/Support/Deadline.h"
#include "warp-tidy/Support/SourceText.h"
#include "warp-tidy/Support/Stages.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <unistd.h>

using namespace llvm;

namespace warptidy {
namespace {

constexpr double NvccSeconds = 120;

std::vector<std::string> switches(const CompileFlags &flags) {
  std::vector<std::string> arguments;
  auto addIf = [&](bool wanted, const Twine &argument) {
    if (wanted)
      arguments.push_back(argument.str());
  };
  StringRef year = StringRef(flags.standard).take_back(2);
  addIf(is_contained({"11", "14", "17", "20"}, year), "-std=c++" + year);
  addIf(flags.maxRegisters, "-maxrregcount=" + Twine(flags.maxRegisters));
  addIf(flags.relocatable, "-rdc=true");
  addIf(flags.fastMath, "--use_fast_math");
  addIf(flags.relaxedConstexpr, "--expt-relaxed-constexpr");
  addIf(flags.extendedLambda, "--extended-lambda");
  addIf(flags.restrictParameters, "-restrict");
  addIf(flags.deviceDebug, "-G");
  addIf(flags.perThreadStream, "--default-stream=per-thread");
  addIf(flags.openMp, "-Xcompiler=-fopenmp");
  append_range(arguments, flags.codeOptions);
  return arguments;
}

/// The job's headers may be those of a newer toolkit.
std::string generateOption(const Toolkit &toolkit, DeviceTarget target) {
  unsigned capability = toolkit.nearestCapability(target.capability);
  std::string suffix(capability == target.capability && target.suffix,
                     target.suffix);
  return formatv("-gencode=arch=compute_{0}{1},code=sm_{2}{1}", capability,
                 suffix, toolkit.nearestCapability(target.machine));
}

/// As GCC and Clang read it.
std::string responseFile(ArrayRef<std::string> arguments) {
  std::string text;
  for (StringRef argument : arguments) {
    for (char c : argument)
      text += isAlnum(c) ? std::string{c} : std::string{'\\', c};
    text += '\n';
  }
  return text;
}

/// NVRTC expands the macro in `#pragma unroll N`, and tuners count on that.
/// nvcc looks for a constant of that name, so it is given one.
std::string declareUnrollCount(StringRef definition, StringRef source) {
  auto [name, count] = definition.split('=');
  if (count.empty() || !all_of(count, isDigit) ||
      !Regex("pragma[ \t]+unroll[ \t(]+" + Regex::escape(name) +
             "[^[:alnum:]_]")
           .match(source))
    return "";
  return formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n"
                 "const int {0} = {1};\n#pragma pop_macro(\"{0}\")\n",
                 name, count);
}

/// Adds the job's preprocessor flags and its source to `arguments`.
void addInputs(const CompileJob &job, StringRef source,
               NvccWorkspace &workspace, std::vector<std::string> &arguments) {
  StringRef parent = sys::path::parent_path(job.file);
  // For the host compiler, which preprocesses. One architecture is compiled,
  // but CUB names its kernels after them all.
  std::vector<std::string> host = {
      "-iquote", workspace.link(parent.empty() ? "." : parent),
      "-U__CUDA_ARCH_LIST__",
      "-D__CUDA_ARCH_LIST__=" +
          architectureList(job.flags, job.toolkit, job.target)};
  append_range(host, job.flags.hostOptions);
  std::string text;
  for (const auto &[option, value] : job.flags.preprocessor) {
    if (option == "-D")
      text += declareUnrollCount(value, source);
    if (option == "-D" || option == "-U")
      host.push_back(option + value);
    else if (option == "-include")
      text += "#include \"" + value + "\"\n";
    else if (option == "-iquote")
      host.insert(host.end(), {option, workspace.link(value)});
    else
      arguments.insert(arguments.end(), {option, workspace.link(value)});
  }
  host.insert(host.end(), {"-idirafter", workspace.link(".")});
  text += "#line 1\n" + source.str() + "\n\n";
  for (auto [index, instance] : enumerate(job.instances))
    text += formatv("auto *__warp_tidy_instance{0} = &{1};\n", index, instance);
  arguments.push_back("-Xcompiler=\"@" +
                      workspace.write("host-flags", responseFile(host)) + '"');
  arguments.push_back(workspace.write("warp-tidy-input.cu", text));
}

/// Without the variables whose flags the job has read already.
std::vector<StringRef> environment() {
  std::vector<StringRef> variables;
  for (char **entry = environ; *entry; ++entry)
    if (!is_contained({"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"},
                      StringRef(*entry).split('=').first))
      variables.emplace_back(*entry);
  return variables;
}

/// nvcc may read headers that Clang does not, and its preprocessed text names
/// them. `-MD` would add a pass for the host, which takes time and may fail.
void noteIncludes(const NvccWorkspace &workspace, FileLog &log) {
  auto text = MemoryBuffer::getFile(workspace.path("warp-tidy-input.cpp1.ii"));
  if (!text)
    return;
  for (StringRef line : split((*text)->getBuffer(), '\n')) {
    // A file is entered at `# 1 "name" 1`.
    if (!line.consume_front("# 1 \"") ||
        !line.rsplit('"').second.starts_with(" 1"))
      continue;
    std::string name;
    for (line = line.rsplit('"').first; !line.empty(); line = line.substr(1)) {
      line.consume_front("\\");
      name += line.take_front();
    }
    if (std::string file = workspace.withoutLink(name);
        !StringRef(file).starts_with(workspace.path("")))
      log.note(file);
  }
}

std::string firstError(StringRef output) {
  for (StringRef line : split(output, '\n'))
    if (line.contains("error") || line.contains("fatal"))
      return line.substr(std::min(line.find("error"), line.find("fatal")))
          .str();
  return output.trim().split('\n').first.str();
}

std::string describeFailure(StringRef output, const Toolkit &toolkit,
                            const CompileFlags &flags) {
  std::string message = "nvcc failed: " + firstError(output);
  if (!flags.hostCompiler.empty() && toolkit.hostCompiler.empty() &&
      !std::getenv("NVCC_CCBIN"))
    message +=
        formatv(" (the build's host compiler was not used, since no file "
                "may choose a program to run; if you trust it, pass "
                "--extra-arg=-ccbin={0})",
                flags.hostCompiler);
  return message;
}

} // namespace

Expected<MachineReport> askNvcc(const Toolkit &toolkit, const CompileJob &job) {
  Stage stage("nvcc");
  Expected<std::string> source = readSource(job.file, job.overrides);
  if (!source)
    return source.takeError();
  SmallString<128> folder;
  if (std::error_code code =
          sys::fs::createUniqueDirectory("warp-tidy", folder))
    return createStringError("cannot make a temporary folder: " +
                             code.message());
  scope_exit cleanUp([&] { (void)sys::fs::remove_directories(folder); });
  NvccWorkspace workspace(folder);
  StringRef programs = sys::path::parent_path(toolkit.nvcc);
  for (const char *name :
       {"/nvcc", "/nvcc.profile", "/ptxas", "/../nvvm/bin/cicc"})
    job.log->noteProgram((programs + name).str());

  std::vector<std::string> arguments = {toolkit.nvcc,
                                        "-cubin",
                                        "-Xptxas=-v",
                                        "-w",
                                        "-allow-unsupported-compiler",
                                        generateOption(toolkit, job.target),
                                        "-o",
                                        workspace.path("out.cubin"),
                                        "--keep",
                                        "--keep-dir",
                                        folder.str().str()};
  if (!toolkit.hostCompiler.empty()) {
    arguments.push_back("-ccbin=" + toolkit.hostCompiler);
    job.log->noteProgram(toolkit.hostCompiler);
  }
  append_range(arguments, switches(job.flags));
  for (const auto &[file, text] : job.overrides)
    if (file != realPath(job.file))
      workspace.shadow(file, text);
  addInputs(job, *source, workspace, arguments);
  if (workspace.failure)
    return createStringError("cannot write a temporary file: " +
                             workspace.failure.message());

  std::string log = workspace.path("log"), problem;
  int status = sys::ExecuteAndWait(
      toolkit.nvcc, SmallVector<StringRef>(arguments.begin(), arguments.end()),
      environment(), {StringRef(), StringRef(log), StringRef(log)},
      std::clamp(secondsLeft(), 1.0, NvccSeconds), 0, &problem);
  auto output = MemoryBuffer::getFile(log);
  if (status < 0 || !output)
    return createStringError("nvcc did not finish: " + problem);
  if (status > 0)
    return createStringError(
        describeFailure((*output)->getBuffer(), toolkit, job.flags));
  noteIncludes(workspace, *job.log);
  if (!job.flags.relocatable && !job.flags.deviceDebug)
    return readPtxasOutput((*output)->getBuffer());
  Expected<CubinFunctions> cubin = readCubin(workspace.path("out.cubin"));
  if (!cubin)
    return createStringError("nvcc's output cannot be read: " +
                             toString(cubin.takeError()));
  return readPtxasOutput((*output)->getBuffer(), *cubin);
}

} // namespace warptidy
