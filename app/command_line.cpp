#include "app/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <format>
#include <ranges>

#include "core/files.h"

namespace restage {
namespace {

using Numbers = std::vector<double>;

/// The value of an option: finite numbers between commas, as many as `form` shows.
struct NumberFormat {
  std::string form;
  double least = -1e6;
  double most = 1e6;
};

std::optional<double> numberIn(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return {};
  return number;
}

Numbers parseNumbers(const std::string& option, const std::string& text, const NumberFormat& format) {
  const auto count = std::ranges::count(format.form, ',') + 1;
  const auto refusal = [&](const std::string& kind) {
    const std::string amount = count == 1 ? "a number" : std::format("{} numbers", count);
    return UsageError(
        std::format("{} takes {}, {}{}, not {}", option, format.form, amount, kind, inQuotes(text)));
  };
  Numbers numbers;
  for (const auto part : std::views::split(text, ',')) {
    const std::optional<double> number = numberIn({part.begin(), part.end()});
    if (!number) throw refusal(count == 1 ? " that is finite" : " that are finite");
    if (*number < format.least || *number > format.most) {
      throw refusal(std::format(" from {:.7g} to {:.7g}", format.least, format.most));
    }
    numbers.push_back(*number);
  }
  if (std::ssize(numbers) != count) throw refusal("");
  return numbers;
}

CLI::Option* addNumbers(CLI::App& verb, const std::string& name, const NumberFormat& format,
                        const std::string& help, const std::function<void(const Numbers&)>& take) {
  const auto takeEach = [=](const CLI::results_t& texts) {
    for (const std::string& text : texts) take(parseNumbers(name, text, format));
    return true;
  };
  return verb.add_option(name, takeEach, help)->type_name(format.form);
}

template <class Number>
CLI::Option* addNumber(CLI::App& verb, const std::string& name, const NumberFormat& format,
                       const std::string& help, Number& number) {
  return addNumbers(verb, name, format, help, [&number](const Numbers& n) { number = n[0]; });
}

CLI::Option* addPixel(CLI::App& verb, const std::string& name, const std::string& form,
                      const std::string& help, cv::Point2d& pixel) {
  return addNumbers(verb, name, {form}, help, [&pixel](const Numbers& n) { pixel = {n[0], n[1]}; });
}

/// Paths are taken as typed; CLI11's own conversions would split "[a,b]" and read "{}" as nothing.
CLI::Option* addPaths(CLI::App& verb, const std::string& name, const std::string& help,
                      const std::function<void(const std::string&)>& take) {
  const auto takeEach = [=](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      if (text.empty()) throw UsageError(name + " is given an empty file name");
      take(text);
    }
    return true;
  };
  return verb.add_option(name, takeEach, help)->type_name(name.starts_with('-') ? "FILE" : "");
}

template <class Path>
CLI::Option* addPath(CLI::App& verb, const std::string& name, Path& path, const std::string& help) {
  return addPaths(verb, name, help, [&path](const std::string& text) { path = text; });
}

void addPrompt(CLI::App& verb, Prompt& prompt) {
  addNumbers(verb, "--point", {"X,Y"}, "A pixel on the object; may be repeated", [&](const Numbers& n) {
    prompt.inside.emplace_back(n[0], n[1]);
  })->take_all();
  addNumbers(verb, "--not", {"X,Y"}, "A pixel that is not on it; may be repeated", [&](const Numbers& n) {
    prompt.outside.emplace_back(n[0], n[1]);
  })->take_all();
  addNumbers(verb, "--rect", {"X0,Y0,X1,Y1"}, "A rectangle round the object", [&](const Numbers& n) {
    prompt.rect = cv::Rect2d(cv::Point2d(n[0], n[1]), cv::Point2d(n[2], n[3]));
  });
}

bool namesAnObject(const Prompt& prompt) {
  return !prompt.inside.empty() || prompt.rect;
}

/// Declares the verbs, and leaves the one that was given in `chosen`.
class Grammar {
 public:
  Grammar(CLI::App& app, std::optional<Verb>& chosen) : app_(app), chosen_(chosen) {
    addSelect();
    addAnalyze();
    addMove();
    addObjectEdit(EditVerb::Action::remove, "remove", "Take an object and its shadow away");
    addAdd();
    addOrbit();
    addModels();
    app_.add_subcommand("doctor", "Show the device, the depth model in use and the models' state")
        ->callback([this] { chosen_ = DoctorVerb{}; });
  }

 private:
  CLI::App& addPhotoVerb(const std::string& name, const std::string& help, std::filesystem::path& photo) {
    CLI::App& verb = *app_.add_subcommand(name, help);
    addPath(verb, "PHOTO", photo, "A JPEG, PNG, TIFF, WebP, HEIF or AVIF file")->required();
    return verb;
  }

  void addSelect() {
    CLI::App& verb = addPhotoVerb("select", "Write the mask of an object", select_.photo);
    addPrompt(verb, select_.prompt);
    addPath(verb, "-o,--output", select_.output, "The mask, .png or .tif")->required();
    verb.callback([this] {
      if (!namesAnObject(select_.prompt)) throw UsageError("select needs --point or --rect");
      chosen_ = select_;
    });
  }

  void addAnalyze() {
    CLI::App& verb =
        addPhotoVerb("analyze", "Print the camera, the floor and objects' boxes as JSON", analyze_.photo);
    addPaths(verb, "--mask", "An object to fit a box to; may be repeated", [this](const std::string& path) {
      analyze_.masks.emplace_back(path);
    })->take_all();
    addPath(verb, "--depth-out", analyze_.depthOutput, "Depth in metres, as a float .tif");
    verb.callback([this] { chosen_ = analyze_; });
  }

  CLI::App& addEdit(EditVerb::Action action, const std::string& name, const std::string& help) {
    CLI::App& verb = addPhotoVerb(name, help, edit_.photo);
    addPath(verb, "-o,--output", edit_.output, "The edited photo: .jpg, .png, .tif, .webp or .avif")
        ->required();
    addPath(verb, "--region-out", edit_.regionOutput, "A mask of the pixels that may have changed");
    verb.add_option("--engine", edit_.engine, "auto (the default) or draft")->type_name("NAME");
    addNumbers(verb, "--seed", {"N", 0, 0x1p64}, "Has no effect on the draft, which is deterministic",
               [](const Numbers&) {});
    verb.callback([this, action, name] {
      const bool needsObject = action == EditVerb::Action::move || action == EditVerb::Action::remove;
      if (needsObject && !edit_.mask && !namesAnObject(edit_.prompt))
        throw UsageError(name + " needs --mask, --point or --rect");
      edit_.action = action;
      chosen_ = edit_;
    });
    return verb;
  }

  CLI::App& addObjectEdit(EditVerb::Action action, const std::string& name, const std::string& help) {
    CLI::App& verb = addEdit(action, name, help);
    CLI::Option* mask = addPath(verb, "--mask", edit_.mask, "The object, light on dark or as transparency");
    addPrompt(verb, edit_.prompt);
    mask->excludes("--point", "--not", "--rect");
    return verb;
  }

  void addPose(CLI::App& verb) {
    addNumber(verb, "--turn", {"DEG", -3600, 3600}, "Degrees, counter-clockwise seen from above",
              edit_.pose.turn);
    addNumber(verb, "--scale", {"S", 0.01, 100}, "How many times larger it looks, in place of perspective",
              edit_.size);
    addNumber(verb, "--lift", {"M", -1000, 1000}, "Metres above what it stands on", edit_.pose.lift);
  }

  void addMove() {
    CLI::App& verb = addObjectEdit(EditVerb::Action::move, "move", "Slide, turn or lift an object");
    addPixel(verb, "--by", "DX,DY", "How many pixels the middle of the object's base moves", edit_.pose.by);
    addPose(verb);
    addNumber(verb, "--depth", {"M", -1000, 1000}, "Metres farther from the camera, in place of the floor's",
              edit_.depth);
    addPath(verb, "--target-mask", edit_.targetMask, "What is to show of the object afterwards")
        ->excludes("--by", "--turn", "--scale", "--lift", "--depth");
  }

  void addAdd() {
    CLI::App& verb = addEdit(EditVerb::Action::add, "add", "Stand a cut-out or a 3D model on the floor");
    addPath(verb, "--object", edit_.object, "A picture with transparency, or a glTF, OBJ or FBX model")
        ->required();
    addPixel(verb, "--at", "X,Y", "The pixel at the middle of its base", edit_.at)->required();
    addPose(verb);
  }

  void addOrbit() {
    CLI::App& verb = addEdit(EditVerb::Action::orbit, "orbit", "Turn the camera about a point of the scene");
    addPixel(verb, "--around", "X,Y", "The pixel that stays in place", edit_.camera.around)->required();
    addNumber(verb, "--yaw", {"DEG", -90, 90}, "Degrees; positive takes the camera to its right",
              edit_.camera.yaw)
        ->required();
    addNumber(verb, "--pitch", {"DEG", -90, 90}, "Degrees; positive raises the camera", edit_.camera.pitch);
  }

  void addModels() {
    using enum ModelsVerb::Action;
    CLI::App& verb = *app_.add_subcommand("models", "List, download, check or delete the models");
    verb.require_subcommand(0, 1)->callback([this] { chosen_ = models_; });
    const auto addAction = [&](ModelsVerb::Action action, const std::string& name, const std::string& help) {
      return verb.add_subcommand(name, help)->callback([this, action] { models_.action = action; });
    };
    addAction(list, "list", "Show each model and whether it is installed");
    addAction(get, "get", "Download or repair models")->add_option("NAME", models_.names)->required();
    addAction(verify, "verify", "Check the installed models' hashes")->add_option("NAME", models_.names);
    addAction(remove, "delete", "Delete models' files")->add_option("NAME", models_.names)->required();
  }

  CLI::App& app_;
  std::optional<Verb>& chosen_;
  SelectVerb select_;
  AnalyzeVerb analyze_;
  EditVerb edit_;
  ModelsVerb models_;
};

}  // namespace

Command parseCommandLine(int argc, char** argv) {
  CLI::App app("Rearranges the objects in a photograph. Without a verb, opens the editor.", "restage");
  app.set_version_flag("--version", "restage " RESTAGE_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  OpenEditor editor;
  addPath(app, "PHOTO", editor.photo, "The photo to open in the editor");
  std::optional<Verb> verb;
  Grammar grammar(app, verb);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return PrintText{app.help()};
  } catch (const CLI::CallForVersion&) {
    return PrintText{app.version() + '\n'};
  } catch (const CLI::ParseError& error) {
    if (app.count("PHOTO") > 0 && app.get_subcommands().empty() &&
        !std::string_view(argv[1]).starts_with('-')) {
      throw UsageError(inQuotes(argv[1]) + " is not a verb; --help lists them");
    }
    throw UsageError(error.what());
  }
  if (verb && editor.photo) throw UsageError("The verb must come before " + inQuotes(*editor.photo));
  return verb ? Command(*verb) : Command(editor);
}

}  // namespace restage
