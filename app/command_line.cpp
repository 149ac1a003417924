#include "app/command_line.h"

#include "app/engine_options.h"
#include "app/learning_grammar.h"
#include "app/repair_options.h"

namespace restage {
namespace {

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

void addExamples(CLI::App& app) {
  static const std::map<std::string, std::string> examples = {
      {"select", "room.jpg --point 410,320 -o chair.png"},
      {"analyze", "room.jpg --mask chair.png"},
      {"move", "room.jpg --point 410,320 --by 150,20 --turn 15 -o moved.jpg --save room.restage"},
      {"remove", "room.jpg --point 410,320 --preset listing -o empty.jpg"},
      {"add", "room.jpg --object lamp.glb --at 300,450 -o lamp.jpg"},
      {"blend", "pasted.png --mask vase.png -o blended.png"},
      {"orbit", "room.jpg --around 410,320 --yaw 10 -o side.jpg"},
      {"render", "room.restage -o layers.psd"},
      {"models", "get klein"},
      {"dataset", "--pairs 100 --seed 1 -o pairs"},
      {"train", "--engine builtin --data pairs --steps 2000 -o mine.safetensors"},
      {"evaluate", "--data pairs --engine draft --report draft.html"},
      {"bench", "--only small"},
      {"doctor", ""}};
  for (const auto& [name, arguments] : examples)
    app.get_subcommand(name)->footer(std::format("Example:\n  restage {} {}", name, arguments));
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
    addObjectEdit(EditVerb::Action::blend, "blend",
                  "Give an object that is already pasted in its light and shadow");
    addOrbit();
    addRender();
    addModels();
    addBench();
    addLearningVerbs(app_, chosen_);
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
    const auto settle = addRendition(verb, edit_.rendition);
    verb.callback([this, action, name, settle] {
      const bool needsObject = action != EditVerb::Action::add && action != EditVerb::Action::orbit;
      if (needsObject && !edit_.mask && !namesAnObject(edit_.prompt))
        throw UsageError(name + " needs --mask, --point or --rect");
      edit_.action = action;
      settle();
      chosen_ = edit_;
    });
    return verb;
  }

  CLI::App& addObjectEdit(EditVerb::Action action, const std::string& name, const std::string& help) {
    CLI::App& verb = addEdit(action, name, help);
    CLI::Option* mask = addPath(verb, "--mask", edit_.mask, "The object, light on dark or as transparency");
    addPrompt(verb, edit_.prompt);
    mask->excludes("--point", "--not", "--rect");
    if (action != EditVerb::Action::remove) addTreatment(verb, edit_.treatment);
    if (action != EditVerb::Action::blend) addDeparture(verb, edit_);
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
    verb.add_flag("--see-through", edit_.treatment.seeThrough,
                  "It is glass, and leaves its background behind")
        ->group("Repair");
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
    addTreatment(verb, edit_.treatment);
  }

  void addOrbit() {
    CLI::App& verb = addEdit(EditVerb::Action::orbit, "orbit", "Turn the camera about a point of the scene");
    addPixel(verb, "--around", "X,Y", "The pixel that stays in place", edit_.camera.around)->required();
    addNumber(verb, "--yaw", {"DEG", -90, 90}, "Degrees; positive takes the camera to its right",
              edit_.camera.yaw)
        ->required();
    addNumber(verb, "--pitch", {"DEG", -90, 90}, "Degrees; positive raises the camera", edit_.camera.pitch);
  }

  void addRender() {
    CLI::App& verb = *app_.add_subcommand("render", "Export an arrangement of a project");
    addPath(verb, "PROJECT", render_.project, "A .restage file")->required();
    addPath(verb, "--photo", render_.photo, "Another frame from the same camera position, to edit alike");
    addText(verb, "--arrangement", "In place of the one that was on show", render_.arrangement)
        ->type_name("NAME");
    const auto settle = addRendition(verb, render_.rendition);
    verb.callback([this, &verb, settle] {
      settle();
      render_.redraws = std::ranges::any_of(verb.parse_order(), [](const CLI::Option* given) {
        return given->get_group() == "Engines" && !given->check_lname("device");
      });
      chosen_ = render_;
    });
  }

  void addBench() {
    CLI::App& verb = *app_.add_subcommand("bench", "Time the verbs and the window on small and large photos");
    CLI::Option* photo =
        addPath(verb, "--photo", bench_.photo, "To resize and work on, in place of the sample");
    photo->needs(addPixel(verb, "--point", "X,Y", "A pixel of an object in it", bench_.point)->needs(photo));
    addText(verb, "--engine", "For the verbs", bench_.engine)->type_name("NAME");
    addChoice<std::string>(
        verb, "--only", {{"small", "small"}, {"medium", "medium"}, {"large", "large"}, {"window", "window"}},
        "One part", bench_.part);
    verb.callback([this] { chosen_ = bench_; });
  }

  void addModels() {
    using enum ModelsVerb::Action;
    CLI::App& verb = *app_.add_subcommand("models", "List, download, import, check or delete the models");
    verb.require_subcommand(0, 1)->callback([this] { chosen_ = models_; });
    const auto addAction = [&](ModelsVerb::Action action, const std::string& name, const std::string& help) {
      return verb.add_subcommand(name, help)->callback([this, action] { models_.action = action; });
    };
    addAction(list, "list", "Show each model and whether it is installed");
    CLI::App& getting = *addAction(get, "get", "Download or repair models");
    getting.add_option("NAME", models_.names)->required();
    getting.add_flag("--accept-terms", models_.acceptsTerms, "Accept the terms that it shows without this");
    CLI::App& importing = *addAction(import, "import", "Install a model from a folder, without a download");
    importing.add_option("NAME", models_.names)->required()->expected(1)->allow_extra_args(false);
    addPath(importing, "FOLDER", models_.folder, "Laid out as its repository is")->required();
    importing.add_flag("--accept-terms", models_.acceptsTerms, "Accept the terms that it shows without this");
    addAction(verify, "verify", "Check the installed models' hashes")->add_option("NAME", models_.names);
    addAction(remove, "delete", "Delete models' files")->add_option("NAME", models_.names)->required();
  }

  CLI::App& app_;
  std::optional<Verb>& chosen_;
  SelectVerb select_;
  AnalyzeVerb analyze_;
  EditVerb edit_;
  RenderVerb render_;
  ModelsVerb models_;
  BenchVerb bench_;
};

}  // namespace

Command parseCommandLine(int argc, char** argv) {
  CLI::App app("Rearranges the objects in a photograph. Without a verb, opens the editor.", "restage");
  app.set_version_flag("--version", "restage " RESTAGE_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  OpenEditor editor;
  addPath(app, "PHOTO", editor.photo, "The photo or project to open in the editor");
  std::optional<Verb> verb;
  Grammar grammar(app, verb);
  addExamples(app);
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
